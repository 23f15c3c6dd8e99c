// `opencuda editor`: files for clangd, or the same facts as JSON for other IDEs.
#include "driver/support/Errors.h"
#include "driver/support/Json.h"
#include "tools/command/Tools.h"
#include "tools/editor/Builtins.h"
#include "tools/editor/Clangd.h"
#include "tools/editor/Subcommands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda::editor {
namespace {

namespace json = llvm::json;
using llvm::Expected;
using llvm::StringRef;

/// Those that the compiler itself defines; an IDE finds the headers' own by reading them.
Expected<json::Object> macrosOf(ClangLine line) {
  auto text = outputOf(line.removeWithValue("-include").add({"-dM"}).words);
  if (!text)
    return text.takeError();
  json::Object macros;
  for (StringRef definition : llvm::split(*text, '\n'))
    if (definition.consume_front("#define ")) {
      const auto [name, value] = definition.split(' ');
      macros[jsonText(name)] = jsonText(value);
    }
  return macros;
}

Expected<json::Object> describe(const Dialect &dialect) {
  auto host = macrosOf(dialect.host);
  auto device = host ? macrosOf(dialect.device) : host.takeError();
  if (!device)
    return device.takeError();
  const auto list = [](const std::vector<std::string> &items) {
    return json::Array(llvm::map_range(items, jsonText));
  };
  return json::Object{{"clang_flags", list(dialect.flags())},
                      {"include_folders", list(dialect.includeFolders())},
                      {"forced_includes", list(dialect.host.valuesOf("-include"))},
                      {"macros", std::move(*host)},
                      {"device_macros", std::move(*device)}};
}

llvm::Error printFacts(llvm::ArrayRef<Dialect> dialects) {
  json::Object languages;
  for (const Dialect &dialect : dialects) {
    auto facts = describe(dialect);
    if (!facts)
      return facts.takeError();
    languages[dialect.language] = std::move(*facts);
  }
  llvm::outs() << printed(json::Object{
      {"version", 1}, {"languages", std::move(languages)}, {"builtins", describeBuiltins()}});
  return llvm::Error::success();
}

Expected<int> run(const Arguments &arguments) {
  if (arguments.operands.size() > 1)
    return usageError("editor takes one folder; compiler flags follow --");
  const bool printsFacts = arguments.has("--json");
  const std::string named = arguments.operands.empty() ? "." : arguments.operands.front();
  llvm::SmallString<128> real;
  if (llvm::sys::fs::real_path(named, real) || !llvm::sys::fs::is_directory(real))
    return failure("'" + named + "' is not a folder");
  const std::string folder(real);
  auto project = printsFacts && arguments.operands.empty() ? Project{} : readProject(folder);
  if (!project)
    return project.takeError();
  if (!printsFacts && project->sources.empty() && project->cudaHeaders.empty())
    return failure("there is no .c, .cpp, .cu or .cuh file in '" + named + "'");

  std::vector<std::string> flags = project->compileFlags;
  llvm::append_range(flags, arguments.passedOn);
  auto dialects = findDialects(flags);
  if (!dialects)
    return dialects.takeError();
  if (llvm::Error error =
          printsFacts ? printFacts(*dialects)
                      : configureClangd(folder, *project, *dialects, arguments.has("--force")))
    return error;
  return 0;
}

constexpr Subcommand::Option options[] = {
    {"--force", "", "Replace a .clangd and a compile database that came from elsewhere"},
    {"--json", "", "Write no file; print the flags, macros, include folders and builtins"},
};

} // namespace

const Subcommand editorCommand = {
    .name = "editor",
    .summary = "Set up clangd, or another IDE, for CUDA and OpenMP sources",
    .operands = "[FOLDER] [-- COMPILER FLAGS]",
    .description = "Writes .clangd and compile_commands.json for the sources in a folder, by "
                   "default this one.",
    .options = options,
    .example = "opencuda editor src -- -std=c++20 -Ithird_party --offload-arch=sm_90",
    .passesOn = true,
    .run = run,
};

} // namespace opencuda::editor
