#include "tools/sources/Units.h"

#include "driver/nvcc/Nvcc.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/sources/Project.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

constexpr StringRef launchers[] = {"ccache", "sccache", "distcc", "env"};

/// Flags that opencuda does not know may be nvcc's.
Expected<Invocation> readWords(ArrayRef<std::string> words, bool isNvcc) {
  std::vector<const char *> arguments;
  for (const std::string &word : words)
    // The analysis chooses its own passes.
    if (word != "--cuda-host-only" && word != "--offload-host-only")
      arguments.push_back(word.c_str());
  auto first = isNvcc ? nvcc::translate(arguments) : parseCommandLine(arguments);
  if (first || isNvcc)
    return first;
  auto second = nvcc::translate(arguments);
  llvm::consumeError((second ? first : second).takeError());
  return second ? std::move(second) : std::move(first);
}

/// Puts a flag that changes nothing in the place of the one that an error names, which may be an
/// item of -Xcompiler's list. False if it names none.
bool disarmFlagIn(StringRef error, Command &words) {
  constexpr StringRef harmless = "-w";
  const StringRef flag = error.substr(error.find("'-")).substr(1).split('\'').first;
  if (flag.empty() || flag == harmless)
    return false;
  for (std::string &word : words) {
    const size_t at = word.find(flag);
    const StringRef rest = StringRef(word).substr(at).substr(flag.size());
    if (at == std::string::npos || !(rest.empty() || StringRef("=, ").contains(rest.front())) ||
        !(at == 0 || StringRef("=, ").contains(word[at - 1])))
      continue;
    static std::set<std::string> warned;
    if (warned.insert(flag.str()).second)
      warn("going on without '" + flag + "'");
    word.replace(at, at == 0 && rest.starts_with("=") ? word.size() : flag.size(), harmless);
    return true;
  }
  return false;
}

/// Another compiler's command may have flags that ours refuses. Those are left out, by name.
Expected<Invocation> readCommand(ArrayRef<std::string> command, ArrayRef<std::string> flags) {
  while (command.size() > 1 && (llvm::is_contained(launchers, path::filename(command.front())) ||
                                StringRef(command.front()).contains('=')))
    command = command.drop_front();
  const bool isNvcc = path::filename(command.front()).contains("nvcc");
  Command words(command.begin() + 1, llvm::find(command.drop_front(), "&&"));
  llvm::append_range(words, flags);
  while (true) {
    auto invocation = readWords(words, isNvcc);
    if (invocation)
      return invocation;
    if (const std::string error = toString(invocation.takeError()); !disarmFlagIn(error, words))
      return failure(error);
  }
}

Error addSourcesUnder(const std::string &folder, std::vector<std::string> &files) {
  std::vector<std::string> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       entry != end && !error; entry.increment(error))
    if (isSkippedInSearch(entry->path()))
      entry.no_push();
    else if (isSource(entry->path()))
      found.push_back(entry->path());
  if (error)
    return failure("cannot read '" + folder + "': " + error.message());
  if (found.empty())
    return failure("'" + folder + "' holds no sources");
  llvm::sort(found);
  llvm::append_range(files, found);
  return Error::success();
}

Expected<std::vector<clang::tooling::CompileCommand>> readDatabase(const std::string &file) {
  auto text = readFile(file);
  if (!text)
    return text.takeError();
  std::string cause;
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      *text, cause, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    return failure("'" + file + "' is not a compile database: " + cause);
  return database->getAllCompileCommands();
}

Error addEntry(const clang::tooling::CompileCommand &entry, ArrayRef<std::string> flags,
               std::vector<Unit> &units) {
  if (entry.CommandLine.empty())
    return failure("its command is empty");
  return inFolder(entry.Directory, [&]() -> Error {
    auto invocation = readCommand(entry.CommandLine, flags);
    if (!invocation)
      return invocation.takeError();
    // A command with several sources has an entry for each.
    const auto isOther = [&](const Source &source) {
      return !fs::equivalent(source.path, entry.Filename);
    };
    if (!llvm::all_of(invocation->sources, isOther))
      std::erase_if(invocation->sources, isOther);
    units.push_back({entry.Directory, std::move(*invocation)});
    return Error::success();
  });
}

} // namespace

Error inFolder(const std::string &folder, llvm::function_ref<Error()> action) {
  if (folder.empty())
    return action();
  llvm::SmallString<256> start;
  std::error_code error = fs::current_path(start);
  if (!error)
    error = fs::set_current_path(folder);
  if (error)
    return failure("cannot enter '" + folder + "': " + error.message());
  Error result = action();
  return joinErrors(std::move(result), llvm::errorCodeToError(fs::set_current_path(start)));
}

Expected<std::vector<Unit>> unitsOfFiles(ArrayRef<std::string> paths, ArrayRef<std::string> flags) {
  std::vector<std::string> files;
  for (const std::string &given : paths) {
    if (!fs::is_directory(given))
      files.push_back(given);
    else if (Error error = addSourcesUnder(given, files))
      return error;
  }
  std::vector<Unit> units;
  for (const std::string &file : files) {
    Command words{"-c"};
    if (path::extension(file) == ".cuh")
      words.insert(words.end(), {"-x", "cu"});
    llvm::append_range(words, flags);
    words.push_back(file);
    auto invocation = readWords(words, /*isNvcc=*/false);
    if (!invocation)
      return invocation.takeError();
    if (invocation->sources.empty() || invocation->sources.back().language == Language::HostOnly)
      return usageError("'" + file +
                        "' is not a CUDA, C or C++ source\n"
                        "  name its language after --, as in: -- -x cuda");
    units.push_back({"", std::move(*invocation)});
  }
  return units;
}

Expected<std::vector<Unit>> unitsOfDatabase(std::string database, ArrayRef<std::string> paths,
                                            ArrayRef<std::string> flags) {
  if (fs::is_directory(database))
    database = joinPath(database, "compile_commands.json");
  auto entries = readDatabase(database);
  if (!entries)
    return entries.takeError();
  if (entries->empty())
    warn("'" + database + "' has no entries");

  std::vector<Unit> units;
  std::set<std::string> unlisted(paths.begin(), paths.end());
  for (clang::tooling::CompileCommand &entry : *entries) {
    entry.Directory = absolutePath(path::parent_path(database), entry.Directory);
    const std::string file = absolutePath(entry.Directory, entry.Filename);
    bool isWanted = paths.empty();
    for (const std::string &given : paths)
      if (const std::string wanted = absolutePath("", given);
          file == wanted || file.starts_with(wanted + "/")) {
        isWanted = true;
        unlisted.erase(given);
      }
    const bool isParsed = isSource(file) || llvm::is_contained(entry.CommandLine, "-x");
    if (Error error = isWanted && isParsed ? addEntry(entry, flags, units) : Error::success())
      return failure("the entry for '" + entry.Filename + "' in '" + database +
                     "': " + toString(std::move(error)));
  }
  if (!unlisted.empty())
    return failure("'" + database + "' has no entry for '" + *unlisted.begin() + "'");
  return units;
}

Expected<std::vector<Unit>> unitsOfCommand(const Command &command, ArrayRef<std::string> flags) {
  const auto mayNameSource = [](StringRef word) {
    return isSource(word) || word.starts_with("@") || word.starts_with("-x") ||
           word.starts_with("-optf") || word.starts_with("--options-file");
  };
  if (llvm::none_of(command, mayNameSource))
    return std::vector<Unit>{};
  auto invocation = readCommand(command, flags);
  if (!invocation)
    return invocation.takeError();
  // Standard input is left for the command.
  std::erase_if(invocation->sources, [&](const Source &source) {
    return source.path == "-" || invocation->product == Product::Preprocessed;
  });
  return std::vector<Unit>{{"", std::move(*invocation)}};
}

} // namespace opencuda
