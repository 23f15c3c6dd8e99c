#include "tools/migrate/opencl/host/Host.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;

/// The length of the comment or literal that `text` starts with, or 1.
size_t tokenLength(StringRef text) {
  if (text.starts_with("//"))
    return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*"))
    return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.front() != '"' && text.front() != '\'')
    return 1;
  for (size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1)
    if (text[at] == text.front())
      return at + 1;
  return 1;
}

/// Where the comment starts that `text` ends with, if it has its lines to itself.
size_t lastComment(StringRef text) {
  const size_t start =
      text.ends_with("*/") ? text.rfind("/*") : text.find_first_not_of(" \t", text.rfind('\n') + 1);
  if (start == StringRef::npos)
    return start;
  const StringRef before = text.take_front(start).rtrim(" \t"), comment = text.substr(start);
  const bool isComment = comment.starts_with("//") || comment.starts_with("/*");
  return isComment && (before.empty() || before.ends_with("\n")) ? start : StringRef::npos;
}

bool holdsLines(StringRef text, StringRef comment) {
  return llvm::all_of(llvm::split(comment, '\n'),
                      [&](StringRef line) { return text.contains(line.trim()); });
}

} // namespace

Host::Host(const CudaProgram &program, const Kernels &kernels)
    : program(program), kernels(kernels), rewriter(program) {
  keepsKernelTypes =
      llvm::any_of(program.launches, [](const Launch &launch) { return launch.kernels.empty(); }) ||
      llvm::any_of(program.uses,
                   [](const Use &use) { return use.name == "cudaLaunchKernel" && !use.isSkipped; });
}

bool Host::isGone(Span span) const {
  return !span.empty() && llvm::any_of(gone_, [&](Span each) { return each.contains(span); });
}

void Host::replace(Span span, const llvm::Twine &pattern) {
  rewriter.replace(span, pattern);
  gone_.push_back(span);
}

void Host::remove(Span span) {
  if (!isGone(span))
    rewriter.remove(span);
  gone_.push_back(span);
}

Span Host::withMovedComments(Span declaration) const {
  const StringRef all = fileText(declaration);
  Span result = declaration;
  while (!declaration.empty()) {
    const StringRef before = all.take_front(result.begin).rtrim();
    const size_t start = lastComment(before);
    if (start == StringRef::npos || all.slice(before.size(), result.begin).count('\n') > 1 ||
        !holdsLines(kernels.text, before.substr(start)))
      break;
    result.begin = start;
  }
  // The file's opening comment stays.
  return all.take_front(result.begin).trim().empty() ? declaration : result;
}

void Host::moveToKernels(Span declaration) {
  Span whole = withMovedComments(declaration);
  const unsigned lineEnd = linesOf(declaration).end;
  const StringRef after = fileText(whole).slice(whole.end, lineEnd).trim();
  if (!whole.empty() &&
      (after == ";" || (after.starts_with("//") && holdsLines(kernels.text, after))))
    whole.end = lineEnd;
  remove(whole);
}

bool Host::mentions(StringRef word, Span except) const {
  for (FileId file = 0; file < program.files.size(); ++file) {
    const StringRef all = program.files[file].text;
    for (size_t at = all.find(word); at != StringRef::npos; at = all.find(word, at + 1)) {
      const Span found{file, unsigned(at), unsigned(at + word.size())};
      const bool isWhole = (at == 0 || !isWordLetter(all[at - 1])) &&
                           (found.end == all.size() || !isWordLetter(all[found.end]));
      if (isWhole && !except.contains(found) && !isGone(found))
        return true;
    }
  }
  return false;
}

Span Host::linesOf(Span span) const {
  const StringRef all = fileText(span);
  const auto isJoined = [&](size_t lineEnd) {
    return all.take_front(lineEnd).rtrim('\r').ends_with("\\");
  };
  size_t begin = all.rfind('\n', span.begin), end = all.find('\n', span.end);
  while (begin != StringRef::npos && isJoined(begin))
    begin = all.rfind('\n', begin);
  while (end != StringRef::npos && isJoined(end))
    end = all.find('\n', end + 1);
  return {span.file, unsigned(begin + 1), unsigned(all.take_front(end).rtrim('\r').size())};
}

std::vector<Span> Host::listAt(FileId file, unsigned open) const {
  const StringRef all = program.files[file].text;
  std::vector<Span> items;
  unsigned begin = open + 1;
  int depth = 0;
  for (unsigned at = begin; at < all.size(); at += tokenLength(all.substr(at))) {
    depth += StringRef("([{").contains(all[at]) - StringRef(")]}").contains(all[at]);
    if (depth < 0 || (depth == 0 && all[at] == ',')) {
      items.push_back({file, begin, at});
      begin = at + 1;
    }
    if (depth < 0)
      return items;
  }
  return {};
}

std::string quoted(StringRef text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '$')
      result += letter == '$' ? '$' : '\\';
    result += letter;
  }
  return result + '"';
}

bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

} // namespace opencuda::migrate::opencl
