// Of a conditional that tells the device's pass from the host's, only the host's branch is left.
#include "tools/migrate/opencl/host/Host.h"

#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;

struct Directive {
  Span line;
  /// "ifdef", "else"
  StringRef word;
  StringRef condition;
};

std::optional<Directive> directiveAt(const Host &host, FileId file, unsigned offset) {
  const Span line = host.linesOf({file, offset, offset});
  StringRef text = host.text(line).ltrim();
  if (!text.consume_front("#"))
    return std::nullopt;
  const StringRef word = text.ltrim().take_while(isWordLetter);
  return Directive{line, word,
                   text.ltrim().substr(word.size()).split("//").first.split("/*").first};
}

/// `first` and the #elif, #else and #endif that belong to it; nothing if it has no end.
std::vector<Directive> chainOf(const Host &host, const Directive &first) {
  const StringRef all = host.fileText(first.line);
  std::vector<Directive> chain{first};
  int depth = 0;
  for (size_t at = all.find('\n', first.line.end); at < all.size(); at = all.find('\n', at + 1)) {
    const auto next = directiveAt(host, first.line.file, at + 1);
    if (!next || next->line.begin != at + 1)
      continue;
    if (depth == 0 && (next->word.starts_with("el") || next->word == "endif"))
      chain.push_back(*next);
    depth += next->word.starts_with("if") - (next->word == "endif");
    if (depth < 0)
      return chain;
  }
  return {};
}

/// On the host, if the lack of __CUDA_ARCH__ decides it.
std::optional<bool> isTaken(const Directive &directive) {
  static const llvm::Regex never(
      "^(defined__CUDA_ARCH__|__CUDA_ARCH__((>|>=|==)[1-9][0-9]*|>0)?)(&&[^|?]*)?$");
  static const llvm::Regex always(
      "^(!defined__CUDA_ARCH__|__CUDA_ARCH__<=?[1-9][0-9]*)([|][|].*)?$");
  if (directive.word == "else")
    return true;
  std::string condition = directive.word == "ifdef"    ? "defined"
                          : directive.word == "ifndef" ? "!defined"
                                                       : "";
  llvm::copy_if(directive.condition, std::back_inserter(condition),
                [](char letter) { return !StringRef(" \t\r\n\\()").contains(letter); });
  if (never.match(condition))
    return false;
  // Without its parentheses, (a || b) && c would pass for a || (b && c).
  return always.match(condition) && !StringRef(condition).contains("&&") ? std::optional(true)
                                                                         : std::nullopt;
}

void keepHostBranch(Host &host, llvm::ArrayRef<Directive> chain) {
  const auto from = [](const Directive &first, const Directive &last) {
    return Span{first.line.file, first.line.begin, last.line.end};
  };
  const Directive *kept = llvm::find_if(
      chain, [](const Directive &each) { return isTaken(each) != std::optional(false); });
  if (kept == &chain.back()) {
    host.remove(from(chain.front(), chain.back()));
  } else if (isTaken(*kept).has_value()) {
    host.remove(from(chain.front(), *kept));
    host.remove(from(kept[1], chain.back()));
  } else if (kept != chain.begin()) {
    const unsigned wordEnd = kept->word.end() - host.fileText(kept->line).begin();
    host.replace({kept->line.file, chain.front().line.begin, wordEnd},
                 "#" + kept->word.substr(strlen("el")));
  }
}

} // namespace

void removeDeviceBranches(Host &host) {
  std::set<Span> tests;
  for (const Use &use : host.program.uses)
    if (use.name == "__CUDA_ARCH__" && !use.span.empty())
      tests.insert(host.linesOf(use.span));
  for (const Span test : tests) {
    const auto directive = directiveAt(host, test.file, test.begin);
    if (!directive || !directive->word.starts_with("if") || host.isGone(test))
      continue;
    if (const std::vector<Directive> chain = chainOf(host, *directive); !chain.empty())
      keepHostBranch(host, chain);
  }
}

} // namespace opencuda::migrate::opencl
