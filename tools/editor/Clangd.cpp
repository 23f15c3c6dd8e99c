#include "tools/editor/Clangd.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/YAMLParser.h>

namespace opencuda::editor {
namespace {

using llvm::StringRef;

constexpr StringRef signature =
    "# Written by `opencuda editor` (version 1), which replaces it while this line is here.\n";
/// A definition that no build has, by which we know our own compile database.
constexpr StringRef databaseMark = "-D__OPENCUDA_EDITOR__=1";

/// What a build system's database may pass to nvcc or to us, and Clang does not know.
constexpr StringRef foreignFlags[] = {"-forward-unknown*",
                                      "--forward-unknown*",
                                      "-gencode*",
                                      "--generate-code*",
                                      "-arch*",
                                      "--arch*",
                                      "--gpu-architecture*",
                                      "-code*",
                                      "--gpu-code*",
                                      "--offload-arch*",
                                      "-ccbin*",
                                      "--compiler-*",
                                      "-Xcompiler*",
                                      "-Xptxas*",
                                      "--ptxas*",
                                      "-Xcudafe*",
                                      "-Xfatbin*",
                                      "--expt-*",
                                      "-expt-*",
                                      "--extended-lambda",
                                      "-extended-lambda",
                                      "-rdc*",
                                      "--relocatable-device-code*",
                                      "-dc",
                                      "-G",
                                      "-lineinfo",
                                      "--generate-line-info",
                                      "--use_fast_math",
                                      "-use_fast_math",
                                      "-maxrregcount*",
                                      "--maxrregcount*",
                                      "--default-stream*",
                                      "--diag*",
                                      "--threads*",
                                      "--options-file*",
                                      "--no-toolkit",
                                      "--no-ptx",
                                      "--cudart*",
                                      "-fopenmp-targets*",
                                      "-Xopenmp-target*",
                                      "-x"};

/// Errors to Clang that our compiler lets pass, as nvcc does.
constexpr StringRef acceptedErrors[] = {"shared_var_init", "asm_invalid_escape"};

template <typename Range> std::string yamlList(StringRef key, const Range &items) {
  std::string text = ("  " + key + ":\n").str();
  for (const StringRef item : items)
    text += "    - \"" + llvm::yaml::escape(item, /*EscapePrintable=*/false) + "\"\n";
  return text;
}

std::string configurationOf(llvm::ArrayRef<Dialect> dialects) {
  std::vector<std::string> fragments;
  for (const Dialect &dialect : dialects) {
    std::string &text = fragments.emplace_back("If:\n  PathMatch: '" + dialect.pathPattern + "'\n");
    text +=
        "CompileFlags:\n  Compiler: \"" + llvm::yaml::escape(dialect.host.words.front()) + "\"\n";
    text += yamlList("Remove", foreignFlags) + yamlList("Add", dialect.flags());
    if (dialect.language == "cuda")
      text += "Diagnostics:\n" + yamlList("Suppress", acceptedErrors);
  }
  return signature.str() + llvm::join(fragments, "---\n");
}

llvm::json::Array databaseOf(const std::string &folder, const Project &project,
                             llvm::ArrayRef<Dialect> dialects) {
  llvm::json::Array entries;
  for (const Dialect &dialect : dialects) {
    const llvm::Regex pattern("^" + dialect.pathPattern + "$");
    const std::vector<std::string> flags = dialect.flags();
    for (const std::string &file :
         llvm::concat<const std::string>(project.sources, project.cudaHeaders)) {
      if (!pattern.match(file))
        continue;
      Command command{dialect.host.words.front(), databaseMark.str()};
      llvm::append_range(command, flags);
      llvm::append_values(command, "-c", file);
      entries.push_back(
          llvm::json::Object{{"directory", jsonText(folder)},
                             {"file", jsonText(file)},
                             {"arguments", llvm::json::Array(llvm::map_range(command, jsonText))}});
    }
  }
  return entries;
}

bool isAnothers(const std::string &path, StringRef mark) {
  return llvm::sys::fs::exists(path) &&
         !StringRef(expectedToOptional(readFile(path)).value_or("")).contains(mark);
}

} // namespace

llvm::Error configureClangd(const std::string &folder, const Project &project,
                            llvm::ArrayRef<Dialect> dialects, bool force) {
  const std::string configuration = joinPath(folder, ".clangd");
  if (!force && isAnothers(configuration, signature))
    return failure("'" + configuration +
                   "' was not written by this command\n  move it away, or replace it with --force");
  if (llvm::Error error = writeFile(configuration, configurationOf(dialects)))
    return error;
  llvm::outs() << "wrote " << configuration << '\n';

  // clangd looks in both places, and a build system knows each file's flags better than we do.
  const std::string database = joinPath(folder, "compile_commands.json");
  for (const std::string &existing : {database, joinPath(folder, "build/compile_commands.json")})
    if (!force && isAnothers(existing, databaseMark)) {
      llvm::outs() << "kept " << existing << ", which .clangd adapts\n";
      return llvm::Error::success();
    }
  llvm::json::Array entries = databaseOf(folder, project, dialects);
  const size_t count = entries.size();
  if (llvm::Error error = writeFile(database, printed(std::move(entries))))
    return error;
  llvm::outs() << "wrote " << database << ", for " << count
               << (count == 1 ? " file\n" : " files\n");
  return llvm::Error::success();
}

} // namespace opencuda::editor
