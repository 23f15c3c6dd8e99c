#include "driver/migrate/sycl/Text.h"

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

StringRef textBefore(const Program &program, Span span) {
  return program.text({span.file, 0, span.begin}).rtrim(spaces);
}

StringRef textAfter(const Program &program, Span span) {
  return StringRef(program.files[span.file].text).substr(span.end).ltrim(spaces);
}

Span withSemicolon(const Program &program, Span span) {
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

std::vector<Span> statementsOf(const Program &program, Span body) {
  const std::string code = withoutComments(program.text(body));
  std::vector<Span> statements;
  size_t start = 1;
  int depth = 0;
  for (size_t at = start; at + 1 < code.size(); ++at) {
    depth += StringRef("({").contains(code[at]) - StringRef(")}").contains(code[at]);
    if (depth != 0)
      continue;
    if (code[at] == ';')
      statements.push_back({body.file,
                            unsigned(body.begin + code.find_first_not_of(spaces.str(), start)),
                            unsigned(body.begin + at)});
    const bool endsBlock =
        code[at] == '}' && !StringRef(code).substr(at + 1).ltrim(spaces).starts_with(";");
    if (code[at] == ';' || endsBlock)
      start = at + 1;
  }
  return statements;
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
