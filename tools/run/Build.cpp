#include "tools/run/Build.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/command/Tools.h"
#include "tools/run/Child.h"
#include "tools/sources/Project.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace opencuda::run {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

bool isSourceOrFolder(StringRef path) { return isSource(path) || fs::is_directory(path); }

bool isLinkInput(StringRef path) {
  return llvm::is_contained({".o", ".a", ".so"}, llvm::sys::path::extension(path));
}

/// After the first input, for messages and debuggers to show.
std::string programName(StringRef input) {
  llvm::SmallString<128> real;
  const StringRef stem = fs::real_path(input, real) ? "" : llvm::sys::path::stem(real);
  return stem.empty() || stem == "/" ? "program" : stem.str();
}

} // namespace

bool needsBuilding(llvm::ArrayRef<std::string> inputs) {
  return llvm::all_of(inputs,
                      [](StringRef path) { return isSourceOrFolder(path) || isLinkInput(path); });
}

llvm::Expected<std::string> findProgram(const std::string &name) {
  const bool isBare = name.find('/') == std::string::npos;
  if (fs::exists(name)) {
    if (!fs::can_execute(name))
      return failure("'" + name + "' is neither a program nor a .c, .cpp or .cu file");
    return isBare ? "./" + name : name;
  }
  if (const auto onPath = llvm::sys::findProgramByName(name); onPath && isBare)
    return *onPath;
  return failure("there is no program, source or folder '" + name + "'");
}

llvm::Expected<std::string> build(llvm::ArrayRef<std::string> inputs,
                                  llvm::ArrayRef<std::string> flags, StringRef folder) {
  std::vector<std::string> paths;
  std::vector<std::string> linked;
  for (const std::string &input : inputs)
    (isSourceOrFolder(input) ? paths : linked).push_back(input);
  auto project = readProject(paths);
  if (!project)
    return project.takeError();
  if (project->sources.empty() && linked.empty())
    return failure("there is no .c, .cpp or .cu file in '" + inputs.front() + "'");

  const std::string program = joinPath(folder, programName(inputs.front()));
  Command command{thisProgram(), "-O2", "-o", program};
  // Any of them may call device code in another.
  if (llvm::count_if(project->sources, [](StringRef path) { return path.ends_with(".cu"); }) > 1)
    command.emplace_back("-fgpu-rdc");
  llvm::append_range(command,
                     llvm::concat<const std::string>(project->compileFlags, project->sources,
                                                     linked, flags, project->linkFlags));
  auto ending = runChild(command, Output::ToStandardError);
  if (!ending)
    return ending.takeError();
  if (ending->signal)
    return failure("the compiler was stopped: " + ending->text());
  if (ending->status != 0)
    return ending->status == 2 ? usageError("") : alreadyReported();
  return program;
}

} // namespace opencuda::run
