#include "driver/compile/Temporaries.h"

#include "driver/compile/Scheduler.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr StringRef stageExtensions[] = {".i",     ".ii",     ".bc", ".ll", ".ptx",
                                         ".cubin", ".fatbin", ".s",  ".o"};

/// With its number, if an earlier source has the same stem.
std::string stemOf(llvm::ArrayRef<Source> sources, size_t index) {
  const StringRef file = sources[index].path;
  const std::string stem = file == "-" ? "stdin" : path::stem(file).str();
  const auto hasStem = [&](const Source &other) { return path::stem(other.path) == stem; };
  return llvm::any_of(sources.take_front(index), hasStem) ? stem + "-" + std::to_string(index + 1)
                                                          : stem;
}

/// A scratch file's name starts with the number of its source, or with "link".
std::optional<std::string> keptName(const Invocation &invocation, StringRef name) {
  const auto [owner, stage] = name.split('.');
  if (!llvm::is_contained(stageExtensions, path::extension(name)))
    return std::nullopt;
  if (owner == "link")
    return (path::stem(invocation.programName()) + "." + name).str();
  size_t index = 0;
  // Without a link, the last stage is the output itself.
  if (owner.getAsInteger(10, index) || (stage == "o" && invocation.product != Product::Program))
    return std::nullopt;
  return stemOf(invocation.sources, index) + (stage == "o" ? ".host." : ".") + stage.str();
}

} // namespace

llvm::Error keepTemporaries(const BuildContext &context) {
  const Invocation &invocation = context.invocation;
  std::error_code unread;
  for (llvm::sys::fs::directory_iterator file(context.scratch, unread), end; !unread && file != end;
       file.increment(unread))
    if (const auto name = keptName(invocation, path::filename(file->path()))) {
      const Output output{file->path(), joinPath(invocation.tracing.keepFolder, *name)};
      if (llvm::Error error = checkOutput(invocation, output.destination))
        return error;
      if (llvm::Error error = publish(output))
        return error;
    }
  return llvm::errorCodeToError(unread);
}

} // namespace opencuda
