#include "driver/diagnostics/Diagnostic.h"

#include "driver/support/Files.h"
#include "driver/support/Json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace opencuda::diagnostics {
namespace {

using llvm::Regex;
using llvm::StringRef;
using Groups = llvm::SmallVector<StringRef>;

/// One way to start a message. The numbers are groups of the pattern; 0 is none.
struct Form {
  const char *tool;
  const char *pattern;
  unsigned severity;
  unsigned message;
  unsigned file = 0;
  unsigned line = 0;
  unsigned column = 0;
  unsigned code = 0;
};

#define SEVERITY                                                                                   \
  "(fatal error|catastrophic error|internal error|error|fatal|warning|remark|note|info)"

/// The first that matches counts.
constexpr Form forms[] = {
    {.tool = "ptxas",
     .pattern = "^ptxas (.+), line ([0-9]+); " SEVERITY " *: (.*)",
     .severity = 3,
     .message = 4,
     .file = 1,
     .line = 2},
    {.tool = "ptxas",
     .pattern = "^ptxas (.+):([0-9]+); " SEVERITY " *: (.*)",
     .severity = 3,
     .message = 4,
     .file = 1,
     .line = 2},
    {.tool = "ptxas",
     .pattern = "^ptxas PTX of (.+); " SEVERITY " *: (.*)",
     .severity = 2,
     .message = 3,
     .file = 1},
    {.tool = "ptxas", .pattern = "^ptxas " SEVERITY " *: (.*)", .severity = 1, .message = 2},
    {.tool = "nvlink", .pattern = "^nvlink " SEVERITY " *: (.*)", .severity = 1, .message = 2},
    {.tool = "nvcc", .pattern = "^nvcc " SEVERITY " *: (.*)", .severity = 1, .message = 2},
    {.tool = "opencuda",
     .pattern = "^opencuda: " SEVERITY ": ([^ :]+):([0-9]+)(:([0-9]+))?: (.*)",
     .severity = 1,
     .message = 6,
     .file = 2,
     .line = 3,
     .column = 5},
    {.tool = "opencuda", .pattern = "^opencuda: " SEVERITY ": (.*)", .severity = 1, .message = 2},
    {.tool = "linker",
     .pattern = "^([^ ]*/)?(ld|ld\\.[a-z]+|collect2): " SEVERITY ": (.*)",
     .severity = 3,
     .message = 4},
    {.tool = "nvcc",
     .pattern = "^([^ ].*)\\(([0-9]+)\\): " SEVERITY "( #([0-9]+(-D)?))?: (.*)",
     .severity = 3,
     .message = 7,
     .file = 1,
     .line = 2,
     .code = 5},
    {.tool = "compiler",
     .pattern = "^([^ :][^:]*):([0-9]+)(:([0-9]+))?: " SEVERITY ": (.*)",
     .severity = 5,
     .message = 6,
     .file = 1,
     .line = 2,
     .column = 4},
    {.tool = "compiler", .pattern = "^([^ :]+: )?" SEVERITY ": (.*)", .severity = 2, .message = 3},
};

/// Quoted source, and lines that only lead up to a message or count them.
constexpr const char *decoration =
    "^ *[0-9]* \\|( |$)|^In file included from |^ +from .*[,:]$|^[^ ]+: (In|At) .*:$|"
    "^[0-9]+ .*(errors?|warnings?) (generated|detected)|^Remark: The warnings can be suppressed|"
    "^[Cc]ompilation terminated\\.$";

std::string withoutColours(StringRef line) {
  static const Regex colour("\033\\[[0-9;]*[mK]");
  std::string plain = line.str();
  while (colour.match(plain))
    plain = colour.sub("", plain);
  return plain;
}

unsigned numberOf(StringRef digits) {
  unsigned number = 0;
  return digits.getAsInteger(10, number) ? 0 : number;
}

/// ptxas names a line of PTX, which is of use only until the source's line is known.
void traceToSource(Diagnostic &diagnostic) {
  if (!diagnostic.file.ends_with(".ptx"))
    return;
  const std::string ptx = expectedToOptional(readFile(diagnostic.file)).value_or("");
  if (const auto place = sourceOfPtxLine(ptx, diagnostic.line)) {
    const auto [file, line] = StringRef(*place).rsplit(':');
    diagnostic.file = file;
    diagnostic.line = numberOf(line);
  }
}

Diagnostic fromGroups(const Form &form, const Groups &groups) {
  const auto group = [&](unsigned number) { return number ? groups[number] : ""; };
  const StringRef severity = group(form.severity);
  Diagnostic diagnostic{
      .file = group(form.file).str(),
      .line = numberOf(group(form.line)),
      .column = numberOf(group(form.column)),
      .severity = severity.ends_with("error") || severity == "fatal" ? "error" : severity.str(),
      .tool = form.tool,
      .code = group(form.code).str(),
      .message = group(form.message).str()};
  static const Regex flag("^(.*) \\[(-Werror,)?(-[WR][^] ]+)]$");
  if (Groups parts; flag.match(group(form.message), &parts)) {
    diagnostic.message = parts[1];
    diagnostic.code = parts[3];
  }
  traceToSource(diagnostic);
  return diagnostic;
}

std::optional<Diagnostic> readStart(StringRef line) {
  static const std::vector<Regex> patterns = [] {
    std::vector<Regex> compiled;
    for (const Form &form : forms)
      compiled.emplace_back(form.pattern);
    return compiled;
  }();
  for (const auto &[form, pattern] : llvm::zip(forms, patterns))
    if (Groups groups; pattern.match(line, &groups))
      return fromGroups(form, groups);
  return std::nullopt;
}

/// lld gives the place on a line of its own, if the object has debug information.
void continueWith(Diagnostic &diagnostic, StringRef line) {
  diagnostic.message += "\n" + line.trim().str();
  static const Regex reference(
      "^>>> (referenced by|defined at) ([^(]*\\()?([^():]+):([0-9]+)\\)?$");
  if (Groups parts; diagnostic.file.empty() && reference.match(line, &parts)) {
    diagnostic.file = parts[3];
    diagnostic.line = numberOf(parts[4]);
  }
}

void addLine(std::vector<Diagnostic> &all, StringRef line) {
  static const Regex decorated(decoration);
  static const Regex onlyFor("^opencuda: note: the above is for (.*) only$");
  if (line.trim().empty() || decorated.match(line))
    return;
  Diagnostic *last = all.empty() ? nullptr : &all.back();
  if (Groups parts; last && onlyFor.match(line, &parts)) {
    llvm::append_range(last->archs,
                       llvm::map_range(llvm::split(parts[1], ", "), std::mem_fn(&StringRef::str)));
  } else if (auto start = readStart(line)) {
    const bool isNote = last && start->severity == "note" && start->tool != "opencuda";
    (isNote ? last->notes : all).push_back(std::move(*start));
  } else if (!last || !StringRef(" \t>").contains(line.front())) {
    all.push_back({.severity = "info", .message = line.str()});
  } else if (last->tool == "nvcc" && line.trim() == "^") {
    // Its front end quotes the source on the line before, with nothing to mark it.
    last->message = StringRef(last->message).rsplit('\n').first.str();
  } else {
    continueWith(*last, line);
  }
}

llvm::json::Value describe(const Diagnostic &diagnostic) {
  using llvm::json::Value;
  const auto text = [](const std::string &value) {
    return value.empty() ? Value(nullptr) : jsonText(value);
  };
  const auto number = [](unsigned value) { return value ? Value(value) : nullptr; };
  return llvm::json::Object{
      {"file", text(diagnostic.file)},
      {"line", number(diagnostic.line)},
      {"column", number(diagnostic.column)},
      {"severity", diagnostic.severity},
      {"tool", text(diagnostic.tool)},
      {"code", text(diagnostic.code)},
      {"message", jsonText(diagnostic.message)},
      {"archs", llvm::json::Array(llvm::map_range(diagnostic.archs, jsonText))},
      {"notes", llvm::json::Array(llvm::map_range(diagnostic.notes, describe))}};
}

} // namespace

std::vector<Diagnostic> parse(StringRef text) {
  std::vector<Diagnostic> all;
  // A build tool's progress line ends in a carriage return alone.
  llvm::SmallVector<StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  for (const StringRef line : lines)
    addLine(all, withoutColours(line.rtrim()));
  std::set<std::tuple<std::string, unsigned, unsigned, std::string>> seen;
  std::vector<Diagnostic> distinct;
  for (Diagnostic &one : all)
    if (one.severity == "info" || seen.emplace(one.file, one.line, one.column, one.message).second)
      distinct.push_back(std::move(one));
  return distinct;
}

bool lacksLineOfPtxError(const std::vector<Diagnostic> &diagnostics) {
  return llvm::any_of(diagnostics, [](const Diagnostic &one) {
    return one.tool == "ptxas" && one.severity == "error" && !one.file.empty() && one.line == 0;
  });
}

std::string toJson(const std::vector<Diagnostic> &diagnostics) {
  return printed(llvm::json::Object{
      {"version", 1}, {"diagnostics", llvm::json::Array(llvm::map_range(diagnostics, describe))}});
}

std::optional<std::string> sourceOfPtxLine(StringRef ptx, unsigned line) {
  unsigned file = 0;
  unsigned sourceLine = 0;
  llvm::SmallVector<StringRef> lines;
  ptx.split(lines, '\n');
  for (const StringRef text : llvm::ArrayRef(lines).take_front(line)) {
    const auto [directive, operands] = llvm::getToken(text);
    if (text.contains(".entry ") || text.contains(".func ")) {
      sourceLine = 0;
    } else if (directive == ".loc") {
      const auto [fileNumber, rest] = llvm::getToken(operands);
      file = numberOf(fileNumber);
      sourceLine = numberOf(llvm::getToken(rest).first);
    }
  }
  Groups parts;
  const Regex name("^[ \t]*\\.file[ \t]+" + std::to_string(file) + "[ \t]+\"([^\"]*)\"",
                   Regex::Newline);
  if (sourceLine == 0 || !name.match(ptx, &parts))
    return std::nullopt;
  return (parts[1] + ":" + llvm::Twine(sourceLine)).str();
}

} // namespace opencuda::diagnostics
