#include "tools/migrate/hip/Editor.h"

#include "tools/migrate/model/Queries.h"

namespace opencuda::migrate::hip {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::Twine;

constexpr std::pair<StringRef, StringRef> headerByPrefix[] = {
    {"warp32::", "warp32.h"},
    {"hip_compat::", "hip_compat.h"},
    {"HIP_COMPAT_PREFERRED", "hip_compat.h"},
    {"MIGRATED_CUDA_", "cuda_versions.h"},
    {"hip_groups::", "hip_groups.h"},
};

} // namespace

void Editor::replace(Span span, const Twine &pattern, ArrayRef<Span> parts) {
  const std::string text = pattern.str();
  for (const auto &[prefix, header] : headerByPrefix) {
    if (!StringRef(text).contains(prefix))
      continue;
    supportHeaders[span.file].insert(header);
    if (prefix.ends_with("::") && program.files[span.file].kind == File::Kind::CSource)
      rewriter.todo(span, header, "HIP needs the help of " + header + " here, which is C++");
  }
  rewriter.replace(span, text, parts);
}

void Editor::dropArgument(const Call &call, size_t index) {
  const Span before = call.arguments[index - 1].span, dropped = call.arguments[index].span;
  const bool isOnePiece = call.span.contains(before) && call.span.contains(dropped);
  rewriter.replace(isOnePiece ? Span{dropped.file, before.end, dropped.end} : Span{dropped.file},
                   "");
}

void Editor::warn(const Use &use, const Twine &caveat) {
  if (isLive(program, use))
    rewriter.warn(use.span, use.name, use.name + " " + caveat);
}

void Editor::giveUp(const Use &use, const Twine &message) {
  if (use.isSkipped)
    return;
  if (isLive(program, use))
    rewriter.todo(use.span, use.name, message);
  else
    rewriter.warn(use.span, use.name, message + "; nothing calls this, so remove it for AMD");
}

ArrayRef<Argument> writtenArguments(const Call &call) {
  return ArrayRef(call.arguments).take_while([](const Argument &each) {
    return !each.span.empty();
  });
}

bool isWarpLevel(const Use &use) {
  const Counterpart *counterpart = findCounterpart(use.name);
  return counterpart && StringRef(counterpart->name).starts_with("warp32::");
}

} // namespace opencuda::migrate::hip
