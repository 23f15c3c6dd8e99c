#include "driver/compile/Reproducer.h"

#include "driver/plan/LinkInputs.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "offload/image/LibraryHeaders.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TarWriter.h>

#include <unistd.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// Each file is stored under this folder by its absolute path, so relative ones still work.
constexpr StringRef mirror = "files";

/// Links stay as they are, since the copy must have a file under each name that it was read by.
std::string absolute(StringRef file) {
  llvm::SmallString<128> result(file);
  std::ignore = fs::make_absolute(result);
  path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

/// Asks Clang's own program, since this one has just crashed on the same input.
void addHeaders(ClangLine line, std::set<std::string> &files) {
  line.setAction("-Eonly")
      .removeWithValue("-fopenmp-host-ir-file-path")
      .add({"-disable-pragma-debug-crash", "-sys-header-deps", "-header-include-file",
            "/dev/stdout"});
  if (const auto listed = expectedToOptional(runCaptured(line.words)))
    for (const StringRef header : llvm::split(listed->output, '\n'))
      if (!header.empty() && !image::isLibraryHeader(absolute(header)))
        files.insert(absolute(header));
}

std::set<std::string> filesOf(const Invocation &invocation, const Plan &plan) {
  std::set<std::string> files;
  for (const Source &source : invocation.sources)
    files.insert(absolute(source.path));
  for (const std::string &file : staticInputs(invocation))
    files.insert(absolute(file));
  for (const Job &job : plan.jobs)
    for (const Step &step : job.steps)
      if (const auto *parse = std::get_if<step::Parse>(&step))
        addHeaders(parse->line, files);
  std::erase_if(files, [](StringRef file) { return !fs::is_regular_file(file); });
  return files;
}

std::string forShell(StringRef word) {
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

/// Points an absolute path, bare or joined to a flag, at its copy. That of an output must not lead
/// out of the archive either.
std::string mirrored(StringRef word, bool isOutput, const std::set<std::string> &files) {
  const StringRef flag = word.take_until([](char letter) { return letter == '/'; });
  const std::string place = absolute(word.substr(flag.size()));
  const bool isPath = flag != word && (flag.empty() || flag.ends_with("=") ||
                                       llvm::is_contained({"-I", "-L", "-o", "-isystem"}, flag));
  const auto holds = [&](StringRef file) { return file == place || file.starts_with(place + "/"); };
  if (!isPath || (!isOutput && flag != "-o" && llvm::none_of(files, holds)))
    return forShell(word);
  return forShell(flag) + "\"$root\"" + forShell(place);
}

std::string scriptFor(const BuildContext &context, const std::set<std::string> &files) {
  const Invocation &invocation = context.invocation;
  const std::string folder = "\"$root\"" + forShell(absolute("."));
  std::string script = "#!/bin/sh\n# OpenCUDA " + std::string(productVersion()) + ", CUDA " +
                       targets::cudaVersionText(context.toolkit.version) +
                       "\nroot=$(cd \"$(dirname \"$0\")\" && pwd)/" + mirror.str() + "\nmkdir -p " +
                       folder + " \"$root\"" +
                       forShell(path::parent_path(absolute(invocation.output))) + "\ncd " + folder +
                       " || exit\n";
  for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (const char *folders = std::getenv(name)) {
      const auto copyOf = [&](StringRef folder) { return mirrored(folder, false, files); };
      script += "export " + std::string(name) + "=" +
                llvm::join(llvm::map_to_vector(llvm::split(folders, ':'), copyOf), ":") + "\n";
    }
  script += "exec";
  StringRef previous;
  for (const StringRef word : invocation.commandLine) {
    script += " " + mirrored(word, llvm::is_contained({"-o", "--out", "-MF"}, previous), files);
    previous = word;
  }
  // The default depends on the machine's GPUs.
  if (invocation.archs.empty() && !invocation.sources.empty())
    script += " -arch=" + llvm::join(archNames(llvm::make_first_range(context.archs)), ",");
  return script + " <\"$root/../stdin\"\n";
}

std::string standardInput(const BuildContext &context) {
  for (const auto &[index, source] : llvm::enumerate(context.invocation.sources))
    if (source.path == "-")
      return expectedToOptional(readFile(context.copyOfSource(index))).value_or("");
  return "";
}

} // namespace

llvm::Expected<std::string> writeReproducer(const BuildContext &context, const Plan &plan) {
  const std::string &chosen = context.invocation.tracing.crashFolder;
  const std::string folder = chosen.empty() ? path::parent_path(context.scratch).str() : chosen;
  std::ignore = fs::create_directories(folder);
  constexpr StringRef extension = ".tar";
  std::string archive = joinPath(folder, "opencuda-crash-XXXXXX" + extension);
  const int descriptor = mkstemps(archive.data(), extension.size());
  if (descriptor < 0)
    return failure("cannot write a reproducer in '" + folder +
                   "': " + llvm::errnoAsErrorCode().message());
  close(descriptor);
  auto tar = llvm::TarWriter::create(archive, path::stem(archive));
  if (!tar)
    return tar.takeError();

  const std::set<std::string> files = filesOf(context.invocation, plan);
  (*tar)->append("reproduce.sh", scriptFor(context, files));
  (*tar)->append("stdin", standardInput(context));
  for (const std::string &file : files) {
    auto bytes = readFile(file);
    if (!bytes)
      return bytes.takeError();
    (*tar)->append((mirror + file).str(), *bytes);
  }
  return archive;
}

} // namespace opencuda
