#include "tools/migrate/rewrite/Lines.h"

#include <llvm/Support/Regex.h>

#include <set>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

// A mark is a NUL, a note's number or none, and a semicolon.
constexpr char markStart = '\0';
constexpr StringRef blanks = " \t";

StringRef indentationOf(StringRef line) { return line.substr(0, line.find_first_not_of(blanks)); }

bool isContinued(StringRef line) { return line.rtrim("\r\n").ends_with("\\"); }

StringRef firstLine(StringRef text) {
  const size_t end = text.find('\n');
  return end == StringRef::npos ? text : text.take_front(end + 1);
}

struct SettledLine {
  std::string text;
  bool hadRemoval = false;
  std::vector<size_t> notes;
};

SettledLine settleLine(StringRef line) {
  SettledLine result;
  for (size_t at = line.find(markStart); at != StringRef::npos; at = line.find(markStart)) {
    result.text += line.take_front(at);
    const auto [number, rest] = line.drop_front(at + 1).split(';');
    line = rest;
    if (size_t index = 0; !number.getAsInteger(10, index)) {
      result.notes.push_back(index);
      continue;
    }
    result.hadRemoval = true;
    const bool followsWord =
        !result.text.empty() && !StringRef(" \t(").contains(result.text.back());
    if (!followsWord)
      line = line.ltrim(blanks);
    if (line.starts_with("\n") || line.starts_with("\r"))
      result.text.resize(StringRef(result.text).rtrim(blanks).size());
  }
  result.text += line;
  return result;
}

} // namespace

StringRef lineEndOf(StringRef text) { return firstLine(text).ends_with("\r\n") ? "\r\n" : "\n"; }

std::string lineBreakAt(StringRef text, size_t offset) {
  const size_t start = text.take_front(offset).rfind('\n') + 1;
  const StringRef line = firstLine(text.substr(start));
  static const llvm::Regex definition("^[ \t]*#[ \t]*define[ \t]");
  const bool isInMacro =
      isContinued(text.take_front(start)) || definition.match(text.slice(start, offset));
  return ((isInMacro ? " \\" : "") + lineEndOf(text) + indentationOf(line)).str();
}

size_t preambleOffset(StringRef text) {
  static const llvm::Regex comment("^[[:space:]]*(//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/)[ \t\r]*\n");
  static const llvm::Regex directive(
      "^[[:space:]]*#[ \t]*(pragma[ \t]+once|define[ \t]+(_[A-Z_]*_(SOURCE|DEFINES)|NDEBUG))"
      "[^\n]*\n");
  static const llvm::Regex guard("^[[:space:]]*#[ \t]*(ifndef|if[ \t]*![ \t]*defined)[ \t(]+"
                                 "([[:alnum:]_]+)[^\n]*\n[[:space:]]*#[ \t]*define[ \t]+"
                                 "([[:alnum:]_]+)[ \t]*1?[ \t\r]*\n");
  StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  const auto offset = [&] { return text.size() - rest.size(); };
  size_t result = offset();
  // A later comment stays with the code that it touches.
  bool isOpening = true;
  for (llvm::SmallVector<StringRef> found; true;) {
    const bool isComment = comment.match(rest, &found);
    // What ends at once is a default value, not a guard.
    if (!isComment && !directive.match(rest, &found) &&
        !(guard.match(rest, &found) && found[2] == found[3] &&
          !rest.substr(found[0].size()).ltrim().starts_with("#endif")))
      return result;
    rest = rest.substr(found[0].size());
    const size_t end = offset();
    while (!rest.empty() && firstLine(rest).trim().empty())
      rest = rest.substr(firstLine(rest).size());
    if (!isComment || isOpening || offset() != end)
      result = offset();
    isOpening &= isComment && offset() == end;
  }
}

std::string markOfRemoval() { return {markStart, ';'}; }

std::string markOfNote(size_t index) { return markStart + std::to_string(index) + ';'; }

std::string settleMarks(StringRef text, llvm::ArrayRef<Note> notes) {
  const StringRef lineEnd = lineEndOf(text);
  std::string result;
  std::set<size_t> placed;
  bool followsBlank = true;
  bool followsRemoval = false;
  while (!text.empty()) {
    const SettledLine line = settleLine(firstLine(text));
    text = text.substr(firstLine(text).size());
    const bool isInMacro = isContinued(result);
    std::set<std::string> comments;
    for (const size_t index : line.notes)
      if (index < notes.size() && placed.insert(index).second)
        comments.insert(commentOf(notes[index]));
    for (const std::string &comment : comments)
      result += (indentationOf(line.text) +
                 (isInMacro ? "/* " + comment + " */ \\" : "// " + comment) + lineEnd)
                    .str();

    const bool isBlank = StringRef(line.text).trim().empty();
    // A macro's last line must stay, to end it.
    if (isBlank && !isInMacro && (line.hadRemoval || (followsRemoval && followsBlank))) {
      followsRemoval = true;
      continue;
    }
    result += line.text;
    followsBlank = isBlank;
    followsRemoval = false;
  }
  return result;
}

} // namespace opencuda::migrate
