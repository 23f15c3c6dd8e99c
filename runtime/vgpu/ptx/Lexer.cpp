#include "runtime/vgpu/ptx/Lexer.h"

#include <algorithm>

namespace opencuda::vgpu::ptx {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

constexpr std::string_view singles = ",;:()[]{}<>+-*/%!~&|^=@?";
constexpr std::string_view doubles[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

} // namespace

void Lexer::skipBlanks() {
  while (!rest_.empty()) {
    const char c = rest_.front();
    std::size_t length = 1;
    if (c == '\n') {
      ++line_;
    } else if (c == '#' || rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos)
        return;
      length = end + 2;
      line_ += std::ranges::count(rest_.substr(0, end), '\n');
    } else if (c != ' ' && c != '\t' && c != '\r') {
      return;
    }
    rest_.remove_prefix(length);
  }
}

Token Lexer::take(TokenKind kind, std::size_t length) {
  const Token token{kind, rest_.substr(0, length), line_};
  rest_.remove_prefix(length);
  return token;
}

std::size_t Lexer::wordEnd(std::size_t from) const {
  while (from < rest_.size() && isWordPart(rest_[from]))
    ++from;
  return from;
}

std::size_t Lexer::dottedLength() const {
  std::size_t end = wordEnd(0);
  while (rest_.substr(end).starts_with("::"))
    end = wordEnd(end + 2);
  return end;
}

std::size_t Lexer::numberLength() const {
  std::size_t end = wordEnd(0);
  if (end > 1 && isLetter(rest_[1]) && rest_[1] != 'e' && rest_[1] != 'E')
    return end;
  if (rest_.substr(end).starts_with('.'))
    end = wordEnd(end + 1);
  const bool inExponent = rest_[end - 1] == 'e' || rest_[end - 1] == 'E';
  if (inExponent && end < rest_.size() && (rest_[end] == '+' || rest_[end] == '-'))
    end = wordEnd(end + 1);
  return end;
}

Token Lexer::takeString() {
  for (std::size_t end = 1; end < rest_.size() && rest_[end] != '\n'; ++end) {
    if (rest_[end] == '\\') {
      ++end;
    } else if (rest_[end] == '"') {
      Token token = take(TokenKind::String, end + 1);
      token.text = token.text.substr(1, end - 1);
      return token;
    }
  }
  return take(TokenKind::Invalid, 1);
}

Token Lexer::next() {
  skipBlanks();
  if (rest_.empty() || rest_.front() == '\0')
    return {TokenKind::End, {}, line_};

  const char c = rest_.front();
  const bool wordFollows = rest_.size() > 1 && isWordPart(rest_[1]);
  if (isDigit(c))
    return take(TokenKind::Number, numberLength());
  if (isWordPart(c) || (c == '%' && wordFollows))
    return take(TokenKind::Name, wordEnd(1));
  if (c == '.' && wordFollows) {
    rest_.remove_prefix(1);
    return take(TokenKind::Dotted, dottedLength());
  }
  if (c == '"')
    return takeString();
  if (rest_.starts_with("/*"))
    return take(TokenKind::Invalid, 2);
  if (c == ',' || c == ';')
    return take(TokenKind::Punctuation, 1);
  if (std::ranges::find(doubles, rest_.substr(0, 2)) != std::end(doubles))
    return take(TokenKind::Punctuation, 2);
  const bool known = singles.find(c) != std::string_view::npos;
  return take(known ? TokenKind::Punctuation : TokenKind::Invalid, 1);
}

} // namespace opencuda::vgpu::ptx
