#include "driver/compile/Temporaries.h"

#include "driver/compile/Scheduler.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr StringRef stageExtensions[] = {".i",     ".ii",     ".bc", ".ll", ".ptx",
                                         ".cubin", ".fatbin", ".s",  ".o"};

/// With its number, if an earlier source has the same stem. Beside an object it is the object's,
/// since sources of one name may be compiled into one folder.
std::string stemOf(const Invocation &invocation, size_t index) {
  if (invocation.product != Product::Program &&
      path::parent_path(invocation.output) == invocation.tracing.keepFolder &&
      !invocation.output.empty())
    return path::stem(invocation.output).str();
  const llvm::ArrayRef sources = invocation.sources;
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
  return stemOf(invocation, index) + (stage == "o" ? ".host." : ".") + stage.str();
}

/// Whether a pass has included the file.
bool wasRead(const Plan &plan, StringRef file) {
  for (const Job &job : plan.jobs)
    for (const Step &step : job.steps)
      if (const auto *parse = std::get_if<step::Parse>(&step)) {
        const std::string list = expectedToOptional(readFile(parse->readList)).value_or("");
        for (const StringRef line : llvm::split(list, '\n'))
          if (line.ends_with(path::filename(file)) &&
              llvm::sys::fs::equivalent(line.substr(1), file))
            return true;
      }
  return false;
}

} // namespace

bool isOutput(const Invocation &invocation, const Plan &plan, StringRef file) {
  const auto isFile = [&](const Output &output) {
    return llvm::sys::fs::equivalent(output.destination, file);
  };
  return (invocation.product == Product::Program &&
          isFile({.destination = invocation.programName()})) ||
         llvm::any_of(plan.jobs, [&](const Job &job) { return llvm::any_of(job.outputs, isFile); });
}

llvm::Error checkSideOutput(const Invocation &invocation, const Plan &plan, StringRef file) {
  if (isOutput(invocation, plan, file))
    return usageError("'" + file +
                      "' is an output of this build, and cannot hold its trace or a stage too");
  if (llvm::sys::fs::exists(file) && wasRead(plan, file))
    return usageError("'" + file + "' is included by a source, and would be overwritten");
  return checkOutput(invocation, file);
}

llvm::Error keepTemporaries(const BuildContext &context, const Plan &plan) {
  const Invocation &invocation = context.invocation;
  std::error_code unread;
  for (llvm::sys::fs::directory_iterator file(context.scratch, unread), end; !unread && file != end;
       file.increment(unread))
    if (const auto name = keptName(invocation, path::filename(file->path()))) {
      const Output output{file->path(), joinPath(invocation.tracing.keepFolder, *name)};
      if (llvm::Error error = checkSideOutput(invocation, plan, output.destination))
        return error;
      if (llvm::Error error = publish(output))
        return error;
    }
  return llvm::errorCodeToError(unread);
}

} // namespace opencuda
