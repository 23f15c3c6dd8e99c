#include "tools/migrate/analysis/Tokens.h"

#include <clang/Lex/Lexer.h>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

/// How a token changes the depth of brackets.
int nesting(StringRef token, bool countsAngles) {
  if (countsAngles && token.find_first_not_of('>') == StringRef::npos)
    return -static_cast<int>(token.size());
  if (token == "(" || token == "[" || token == "{" || (countsAngles && token == "<"))
    return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

} // namespace

Span withoutLeadingSplice(const CudaProgram &program, Span span) {
  StringRef text = program.text(span);
  while (text.consume_front("\\\n") || text.consume_front("\\\r\n"))
    span.begin = span.end - text.size();
  return span;
}

Tokens::Tokens(const CudaProgram &program, FileId file) : program_(program), none_{.span = {file}} {
  clang::LangOptions language;
  language.LineComment = language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.RawStringLiterals = language.CUDA = true;
  const std::string &text = program.files[file].text;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::optional<size_t> directive;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine())
      directive = token.is(clang::tok::hash) ? std::optional(size()) : std::nullopt;
    const unsigned end = lexer.getBufferLocation() - text.data();
    tokens_.push_back({withoutLeadingSplice(program, {file, end - token.getLength(), end}),
                       token.is(clang::tok::raw_identifier), directive});
  }
}

const Tokens::Token &Tokens::operator[](size_t index) const {
  return index < size() ? tokens_[index] : none_;
}

size_t Tokens::at(unsigned offset) const {
  const auto endsBefore = [&](const Token &token) { return token.span.end <= offset; };
  return llvm::partition_point(tokens_, endsBefore) - tokens_.begin();
}

Span Tokens::span(size_t first, size_t last) const {
  return {none_.span.file, tokens_[first].span.begin, tokens_[last].span.end};
}

size_t Tokens::lastOfDirective(size_t hash) const {
  size_t last = hash;
  while ((*this)[last + 1].directive == hash)
    ++last;
  return last;
}

std::optional<size_t> Tokens::closing(size_t open) const {
  const bool countsAngles = text(open) == "<";
  int depth = 0;
  for (size_t index = open; index < size(); ++index) {
    if (tokens_[open].directive && tokens_[index].directive != tokens_[open].directive)
      break;
    depth += nesting(text(index), countsAngles);
    if (depth <= 0)
      return index == open ? std::nullopt : std::optional(index);
  }
  return std::nullopt;
}

std::vector<Span> Tokens::items(size_t open, size_t close) const {
  std::vector<Span> items;
  size_t first = open + 1;
  for (size_t index = first; index <= close; ++index)
    if (index == close || text(index) == ",") {
      if (first < index)
        items.push_back(span(first, index - 1));
      first = index + 1;
    } else if (nesting(text(index), /*countsAngles=*/false) > 0) {
      index = closing(index).value_or(index);
    }
  return items;
}

Span Tokens::withSemicolon(Span statement) const {
  const size_t first = at(statement.begin);
  int depth = 0;
  for (size_t index = at(statement.end - 1); !statement.empty() && index < size(); ++index) {
    if (tokens_[index].directive != tokens_[first].directive)
      break;
    if (tokens_[index].span.end > statement.end)
      depth += nesting(text(index), /*countsAngles=*/false);
    if (depth < 0)
      break;
    if (depth == 0 && text(index) == ";")
      return span(first, index);
  }
  return statement;
}

} // namespace opencuda::migrate
