#include "tools/migrate/command/Verify.h"

#include "driver/compile/Compile.h"
#include "driver/support/Errors.h"
#include "driver/toolkit/LocalGpus.h"
#include "tools/command/Tools.h"
#include "tools/sources/Project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <csignal>

namespace opencuda::migrate {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using enum Verification::Result;

/// Make would hide the exit status. Both programs get the same argv[0] and the same folder.
constexpr const char *launcher = R"(#!/bin/sh
ln -s "$1" {0}/{1} && cd {0}/work || exit
shift
ulimit -c 0
timeout --foreground --kill-after=5 {2} ../{1} "$@" {3} </dev/null >../.output 2>../.errors
echo $? >../.status
)";

/// The status that timeout(1) gives.
constexpr int timedOut = 124;
/// A shell adds the number of a fatal signal to this.
constexpr int lastPlainStatus = 128;

/// The first line that reports an error, or else the last that is not make's own.
std::string gistOf(StringRef messages) {
  StringRef gist;
  for (const StringRef line : llvm::split(messages, '\n')) {
    if (line.contains("error:") || line.contains("error[") || line.contains("undefined reference"))
      return line.trim().str();
    if (!line.trim().empty() && !line.starts_with("make: ") && !line.starts_with("make["))
      gist = line;
  }
  return gist.trim().str();
}

/// Without the command's name, which outputOf puts first.
std::string gistOf(Error failedCommand) {
  const std::string message = toString(std::move(failedCommand));
  const StringRef printed = StringRef(message).split("' failed: ").second;
  return gistOf(printed.empty() ? StringRef(message) : printed);
}

/// The data that a program may read, copied since it may write there too.
Error copyData(const std::string &from, const std::string &to) {
  constexpr uint64_t largestCopy = 1 << 30;
  uint64_t copied = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(from, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const std::string target = to + entry->path().substr(from.size());
    uint64_t size = 0;
    if (isSkippedInSearch(entry->path()))
      entry.no_push();
    else if (entry->type() == fs::file_type::directory_file)
      error = fs::create_directory(target);
    else if (fs::is_regular_file(entry->path()) && !fs::file_size(entry->path(), size) &&
             copied + size <= largestCopy) {
      copied += size;
      error = fs::copy_file(entry->path(), target);
    }
    if (error)
      break;
  }
  return error ? failure("cannot copy the files of '" + from + "': " + error.message())
               : Error::success();
}

/// Dependency files would land in the user's build folder.
Command withoutDependencyFlags(llvm::ArrayRef<std::string> flags) {
  Command kept;
  for (size_t index = 0; index < flags.size(); ++index)
    if (llvm::is_contained({"-MF", "-MT", "-MQ", "-MJ"}, flags[index]))
      ++index;
    else if (!flags[index].starts_with("-M"))
      kept.push_back(flags[index]);
  return kept;
}

Expected<std::string> archFlag(const Invocation &invocation) {
  // What the analysis assumes, so that __CUDA_ARCH__ picks the same code.
  if (invocation.archs.empty())
    return localGpus().empty() ? "--offload-arch=sm_80" : "--offload-arch=native";
  auto toolkit = compile::chooseToolkit(invocation);
  auto archs =
      toolkit ? invocation.archs.resolve(toolkit->version, localGpus) : toolkit.takeError();
  if (!archs)
    return archs.takeError();
  return "--offload-arch=" + llvm::join(archNames(llvm::make_first_range(*archs)), ",");
}

std::string endingOf(int status) {
  return status == timedOut ? "was stopped at the time limit"
                            : "exited with status " + std::to_string(status);
}

} // namespace

Error Verifier::buildOriginal() {
  const auto isCuda = [](const Unit &unit) {
    return unit.invocation.sources.front().language == Language::Cuda;
  };
  const auto cuda = llvm::find_if(input_.units, isCuda);
  auto archs = archFlag((cuda == input_.units.end() ? input_.units.front() : *cuda).invocation);
  if (!archs)
    return archs.takeError();
  // nvcc does not optimise host code unless told to, so many programs count on overflows wrapping.
  Command common{thisProgram(), "-O2", "-fwrapv", "-w", *archs};
  if (llvm::count_if(input_.units, isCuda) > 1)
    common.emplace_back("-fgpu-rdc");
  Command link = common;
  for (const auto &[index, unit] : llvm::enumerate(input_.units)) {
    const Source &source = unit.invocation.sources.front();
    const std::string object = joinPath(scratch_.path(), llvm::Twine(index) + ".o");
    Command compile = common;
    llvm::append_range(compile, withoutDependencyFlags(unit.invocation.clangFlags));
    if (unit.invocation.openmp.value_or(false)) {
      compile.emplace_back("-fopenmp");
      link.emplace_back("-fopenmp");
    }
    if (isCuda(unit))
      llvm::append_values(compile, "-x", "cu");
    llvm::append_values(compile, "-c", source.path, "-o", object);
    if (Error error = inFolder(unit.folder, [&] { return outputOf(compile).takeError(); }))
      return error;
    link.push_back(object);
  }
  llvm::append_range(link, input_.linkFlags);
  llvm::append_values(link, "-o", joinPath(scratch_.path(), "original"));
  return outputOf(link).takeError();
}

Expected<Verifier::Run> Verifier::run(llvm::function_ref<Command(const std::string &)> start) {
  const std::string folder = joinPath(scratch_.path(), "run");
  const std::string work = joinPath(folder, "work");
  const std::string script = joinPath(scratch_.path(), "launch");
  std::ignore = fs::remove_directories(folder);
  if (const std::error_code error = fs::create_directories(work))
    return failure("cannot make '" + work + "': " + error.message());
  if (Error error = input_.ownsRoot ? copyData(input_.root, work) : Error::success())
    return error;
  const std::string text = llvm::formatv(launcher, quoted({folder}), input_.name + ".run",
                                         options_.seconds, options_.arguments);
  if (Error error = writeFile(script, text, /*executable=*/true))
    return error;
  if (Error error = outputOf(start(script)).takeError())
    return error;

  Run result;
  std::string status;
  for (const auto &[name, into] :
       {std::pair{".output", &result.output}, {".errors", &result.errors}, {".status", &status}})
    if (Error error = readFile(joinPath(folder, name)).moveInto(*into))
      return error;
  llvm::to_integer(StringRef(status).trim(), result.status);
  return result;
}

Expected<Verifier::Run> Verifier::runOriginal() {
  return run([&](const std::string &script) -> Command {
    return {"/bin/sh", script, joinPath(scratch_.path(), "original")};
  });
}

Expected<Verification> Verifier::compare(const Run &translated) {
  if (translated.status != original_->status) {
    const std::string said = gistOf(translated.errors);
    return Verification{Differed, "the original " + endingOf(original_->status) +
                                      " and the translation " + endingOf(translated.status) +
                                      (said.empty() ? "" : ": " + said)};
  }
  const bool devicePrints = llvm::any_of(program_.uses, [](const Use &use) {
    return use.isInDeviceCode && StringRef(use.name).ends_with("printf");
  });
  const auto compareWith = [&](std::optional<StringRef> repeated) {
    const auto inOrder = [&](bool any) {
      return compareOutputs(original_->output, translated.output, options_.leeway, any, repeated);
    };
    Comparison strict = inOrder(false);
    return strict.matches || !devicePrints ? strict : inOrder(true);
  };
  Comparison comparison = compareWith({});
  if (!comparison.matches) {
    if (Error error = repeated_ ? Error::success() : runOriginal().moveInto(repeated_))
      return error;
    comparison = compareWith(repeated_->output);
  }
  // Two crashes prove nothing.
  if (comparison.matches && translated.status > lastPlainStatus &&
      translated.status <= lastPlainStatus + SIGSYS)
    return Verification{OnlyCompiled, "both were ended by signal " +
                                          std::to_string(translated.status - lastPlainStatus)};
  if (comparison.matches && translated.status != 0)
    comparison.detail +=
        (comparison.detail.empty() ? "both " : "; both ") + endingOf(translated.status);
  return Verification{comparison.matches ? Matched : Differed, comparison.detail};
}

Expected<Verification> Verifier::verify(const Target &target, const std::string &folder) {
  const auto make = findTool("make");
  if (!make)
    return Verification{NotChecked, "there is no make on the PATH"};
  const auto makeCommand = [&](const std::string &goal) -> Command {
    // The flags of a make that runs us are not for this one.
    return {"/usr/bin/env",
            "-u",
            "MAKEFLAGS",
            *make,
            "-s",
            "-C",
            folder,
            "-j" + std::to_string(llvm::hardware_concurrency().compute_thread_count()),
            "BUILD=" + joinPath(scratch_.path(), target.name),
            goal};
  };
  const std::pair<const char *, Verification::Result> stages[] = {
      {"tools", NotChecked}, {"all", DidNotBuild}, {"device", OnlyCompiled}};
  for (const auto &[goal, result] : stages)
    if (auto made = outputOf(makeCommand(goal)); !made)
      return Verification{result, gistOf(made.takeError())};
  if (!program_.hasMain)
    return Verification{OnlyCompiled, "no source has a main function"};

  if (!original_ && originalProblem_.empty()) {
    if (Error unbuilt = buildOriginal())
      originalProblem_ = "the original does not build: " + gistOf(std::move(unbuilt));
    else if (Error error = runOriginal().moveInto(original_))
      return error;
    else if (original_->status == timedOut)
      originalProblem_ = "the original " + endingOf(timedOut);
  }
  if (!originalProblem_.empty())
    return Verification{OnlyCompiled, originalProblem_};
  auto translated = run([&](const std::string &script) {
    Command command = makeCommand("run");
    command.push_back("LAUNCHER=/bin/sh " + script);
    return command;
  });
  return translated ? compare(*translated) : translated.takeError();
}

} // namespace opencuda::migrate
