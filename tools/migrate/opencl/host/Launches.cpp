// `kernel<<<grid, block>>>(a, b)` becomes `kernel(ocl::Launch(grid, block), a, b)`.
#include "tools/migrate/opencl/host/Host.h"

#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;

/// They are found by their spelling, since in a macro the parts between them lie elsewhere.
struct Brackets {
  /// "<<<", and ">>>(", each with the blanks before it.
  Span open, close;
};

std::optional<Brackets> bracketsOf(const Host &host, Span launch) {
  static const llvm::Regex opening("[[:space:]]*<[ \t]*<[ \t]*<[ \t]*");
  static const llvm::Regex closing("[ \t]*>[ \t]*>[ \t]*>[[:space:]\\]*\\([ \t]*");
  const auto spanOf = [&](StringRef part) {
    const unsigned begin = part.begin() - host.fileText(launch).begin();
    return Span{launch.file, begin, begin + unsigned(part.size())};
  };
  llvm::SmallVector<StringRef> found;
  if (!opening.match(host.text(launch), &found))
    return std::nullopt;
  const Span open = spanOf(found[0]);
  for (Span close = open; closing.match(host.text({launch.file, close.end, launch.end}), &found);) {
    close = spanOf(found[0]);
    const StringRef shape = host.text({launch.file, open.end, close.begin});
    if (shape.count('(') == shape.count(')'))
      return Brackets{open, close};
  }
  return std::nullopt;
}

/// A launch that was broken at a bracket is broken there still.
std::string lineBreakIn(StringRef bracket, StringRef otherwise) {
  return bracket.contains('\n') ? "\n    " : otherwise.str();
}

/// What stands between the Launch and the kernel's own arguments.
std::string separator(const Host &host, const Launch &launch, Span close) {
  const StringRef arguments = host.text({close.file, close.end, launch.span.end});
  if (arguments.trim() == ")")
    return "";
  const bool mayBeEmpty =
      arguments.starts_with("__VA_ARGS__") &&
      llvm::any_of(launch.instances, [](const auto *each) { return each->parameters.empty(); });
  const bool endsLine = StringRef("\r\n").contains(arguments.front());
  return "," + lineBreakIn(host.text(close), endsLine ? "" : " ") + (mayBeEmpty ? "##" : "");
}

void rewriteLaunch(Host &host, const Launch &launch) {
  const Span whole = launch.span;
  const auto brackets = bracketsOf(host, whole);
  if (!brackets)
    return host.rewriter.todo(whole.empty() ? launch.callee : whole, "launch",
                              "macros put this launch together, so it cannot be rewritten");
  const auto [open, close] = *brackets;
  if (host.keepsKernelTypes)
    return host.rewriter.replace(whole, "ocl::withLaunch(ocl::Launch($1), [&] { $0($2; })",
                                 {{whole.file, whole.begin, open.begin},
                                  {whole.file, open.end, close.begin},
                                  {whole.file, close.end, whole.end}});
  host.rewriter.replace(open, "(" + lineBreakIn(host.text(open), "") + "ocl::Launch(");
  host.rewriter.replace(close, ")" + separator(host, launch, close));
}

} // namespace

void rewriteLaunches(Host &host) {
  for (const Launch &launch : host.program.launches)
    if (!host.isGone(launch.span))
      rewriteLaunch(host, launch);
}

} // namespace opencuda::migrate::opencl
