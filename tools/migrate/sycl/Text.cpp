#include "tools/migrate/sycl/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::sycl {
namespace {

constexpr char stepStart = '\x1c', stepEnd = '\x1d', indentationEnd = '\x1e';
constexpr StringRef spaces = " \t\r\n\\";

bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Of the comment or string that a text starts with; 0 if there is none.
size_t lengthOfProse(StringRef text) {
  if (text.starts_with("//"))
    return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*"))
    return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.front() != '"' && text.front() != '\'')
    return 0;
  for (size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1)
    if (text[at] == text.front())
      return at + 1;
  return 0;
}

/// Lists statements, each after those that it holds. Each method gives the end of what it read.
class StatementReader {
public:
  StatementReader(const CudaProgram &program, Span body, std::vector<Span> &found)
      : code_(withoutComments(program.text(body))), body_(body), found_(found) {}

  size_t readBlock(size_t brace) {
    size_t at = next(brace + 1);
    while (at < code_.size() && code_[at] != '}')
      at = next(readStatement(at));
    return at + 1;
  }

private:
  StringRef from(size_t at) const { return StringRef(code_).substr(at); }
  StringRef wordAt(size_t at) const { return from(at).take_while(isWordLetter); }
  size_t afterLine(size_t at) const { return std::min(code_.find('\n', at), code_.size()); }
  size_t afterBrackets(size_t at) const { return partnerOf(code_, at).value_or(at) + 1; }

  /// A loop's pragma belongs to it.
  size_t next(size_t at) const {
    at = code_.size() - from(at).ltrim(spaces).size();
    return from(at).starts_with("#") && !from(at).starts_with("#pragma") ? next(afterLine(at)) : at;
  }

  size_t afterSemicolon(size_t at) const {
    while (at < code_.size() && code_[at] != ';')
      at = StringRef("({").contains(code_[at]) ? afterBrackets(at) : at + 1;
    return at + 1;
  }

  size_t readStatement(size_t start) {
    const size_t at = from(start).starts_with("#") ? next(afterLine(start)) : start;
    const StringRef word = wordAt(at);
    size_t end = 0;
    if (from(at).starts_with("{"))
      end = readBlock(at);
    else if (word == "do")
      end = afterSemicolon(readStatement(next(at + word.size())));
    else if (word == "if" || word == "for" || word == "while" || word == "switch")
      end = readStatement(next(afterBrackets(std::min(code_.find('(', at), code_.size()))));
    else
      end = afterSemicolon(at);
    if (word == "if" && wordAt(next(end)) == "else")
      end = readStatement(next(next(end) + StringRef("else").size()));
    found_.push_back({body_.file, unsigned(body_.begin + start), unsigned(body_.begin + end)});
    return end;
  }

  std::string code_;
  Span body_;
  std::vector<Span> &found_;
};

} // namespace

std::string withoutComments(StringRef text) {
  std::string code = text.str();
  for (size_t at = 0; at < text.size();) {
    const size_t length = lengthOfProse(text.substr(at));
    code.replace(at, length, length, ' ');
    at += std::max<size_t>(length, 1);
  }
  return code;
}

llvm::SmallVector<StringRef> wordsOf(StringRef text) {
  const std::string code = withoutComments(text);
  llvm::SmallVector<StringRef> words;
  for (size_t at = 0; at < code.size();) {
    const size_t length = StringRef(code).substr(at).take_while(isWordLetter).size();
    const StringRef before = StringRef(code).take_front(at);
    const bool isMember =
        (before.ends_with(".") && !before.ends_with("...")) || before.ends_with("->");
    if (length > 0 && !llvm::isDigit(code[at]) && !isMember)
      words.push_back(text.substr(at, length));
    at += std::max<size_t>(length, 1);
  }
  return words;
}

bool mentions(StringRef text, StringRef word) {
  return text.contains(word) && llvm::is_contained(wordsOf(text), word);
}

StringRef textBefore(const CudaProgram &program, Span span) {
  return program.text({span.file, 0, span.begin}).rtrim(spaces);
}

StringRef textAfter(const CudaProgram &program, Span span) {
  return StringRef(program.files[span.file].text).substr(span.end).ltrim(spaces);
}

Span withSemicolon(const CudaProgram &program, Span span) {
  const StringRef after = textAfter(program, span);
  if (!program.text(span).ends_with(";") && after.starts_with(";"))
    span.end = program.files[span.file].text.size() - after.size() + 1;
  return span;
}

std::optional<size_t> partnerOf(StringRef text, size_t offset) {
  constexpr StringRef opening = "([{", closing = ")]}";
  if (offset >= text.size())
    return std::nullopt;
  const bool isForward = opening.contains(text[offset]);
  const std::string code =
      withoutComments(isForward ? text.substr(offset) : text.take_front(offset + 1));
  int depth = 0;
  for (size_t distance = 0; distance < code.size(); ++distance) {
    const char letter = code[isForward ? distance : offset - distance];
    depth += opening.contains(letter) - closing.contains(letter);
    if (depth == 0)
      return distance == 0 ? std::nullopt
                           : std::optional(isForward ? offset + distance : offset - distance);
  }
  return std::nullopt;
}

std::vector<Span> statementsOf(const CudaProgram &program, Span body) {
  std::vector<Span> all, direct;
  StatementReader(program, body, all).readBlock(0);
  for (const Span statement : all)
    if (llvm::none_of(all,
                      [&](Span other) { return other != statement && other.contains(statement); }))
      direct.push_back(statement);
  return direct;
}

Span statementAround(const CudaProgram &program, Span body, Span part) {
  std::vector<Span> all;
  StatementReader(program, body, all).readBlock(0);
  const auto found = llvm::find_if(all, [&](Span each) { return each.contains(part); });
  return found == all.end() || part.empty() ? Span() : *found;
}

StringRef unqualified(StringRef qualified) {
  return qualified.contains("::") ? qualified.rsplit("::").second : qualified;
}

StringRef scopeOf(StringRef qualified) {
  return qualified.contains("::") ? qualified.rsplit("::").first : "";
}

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  llvm::SmallVector<StringRef> pieces;
  text.split(pieces, from);
  return llvm::join(pieces, to);
}

std::string escaped(StringRef text) { return replaceAll(text, "$", "$$"); }

std::string indentationOf(const File &file) {
  bool opensBlock = false;
  for (const StringRef line : llvm::split(file.text, '\n')) {
    const StringRef indentation = line.take_front(line.find_first_not_of(" \t"));
    if (line.trim().empty())
      continue;
    if (opensBlock && !indentation.empty() && !line.contains(':'))
      return indentation.str();
    opensBlock = indentation.empty() && line.rtrim().ends_with("{");
  }
  return "  ";
}

std::string indented(StringRef step, StringRef text) {
  return stepStart + step.str() + stepEnd + text.str() + indentationEnd;
}

std::string applyIndentation(StringRef text) {
  std::string result;
  std::vector<StringRef> steps;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == stepStart && text.find(stepEnd, at) != StringRef::npos) {
      steps.push_back(text.slice(at + 1, text.find(stepEnd, at)));
      at += steps.back().size() + 1;
    } else if (text[at] == indentationEnd && !steps.empty()) {
      steps.pop_back();
    } else {
      result += text[at];
      if (text[at] == '\n' && at + 1 < text.size() && !StringRef("\r\n#").contains(text[at + 1]))
        result += llvm::join(steps, "");
    }
  }
  return result;
}

} // namespace opencuda::migrate::sycl
