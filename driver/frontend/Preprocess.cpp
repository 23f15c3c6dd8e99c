// The steps of -E and -M.
#include "driver/frontend/Compiler.h"
#include "driver/frontend/Dependencies.h"
#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda {
namespace {

using llvm::Error;
using llvm::StringRef;

/// Nothing, for a file that a skipped job did not make.
std::string textOf(const std::string &path) {
  return expectedToOptional(readFile(path)).value_or("");
}

/// Errs towards yes. The source counts too, since the host skips what is under #ifdef __NVPTX__.
bool mayHaveDeviceCode(const step::Preprocess &pass) {
  const std::string text = textOf(pass.output);
  return StringRef(text).contains("#pragma omp") || StringRef(text).contains("omp::") ||
         StringRef(textOf(pass.line.input())).contains("declare target");
}

/// A line marker for each file that only the other passes read. Caches watch the files so named.
std::string markersOfOtherFiles(const step::DigestPasses &digest) {
  std::set<std::string> seen;
  const std::string shown = textOf(digest.shown.readList);
  for (const StringRef line : llvm::split(shown, '\n'))
    seen.emplace(line);
  std::string markers;
  llvm::raw_string_ostream stream(markers);
  for (const step::Preprocess &pass : digest.others) {
    const std::string list = textOf(pass.readList);
    for (const StringRef line : llvm::split(list, '\n'))
      if (!line.empty() && seen.emplace(line).second)
        (stream << "# 1 \"").write_escaped(line.substr(1)) << (line[0] == 'S' ? "\" 3\n" : "\"\n");
  }
  return markers;
}

} // namespace

Error runStep(const step::Preprocess &pass) {
  clang::DiagnosticConsumer counter;
  auto compiler = createCompiler(ClangLine(pass.line).set("-o", pass.output),
                                 llvm::vfs::getRealFileSystem(), pass.isShown ? nullptr : &counter);
  if (!compiler)
    return compiler.takeError();
  const auto readList = std::make_shared<ReadList>();
  compiler->addDependencyCollector(readList);
  compiler->LoadRequestedPlugins();
  clang::PrintPreprocessedAction action;
  if (!compiler->ExecuteAction(action)) {
    if (pass.isShown)
      return alreadyReported();
    if (Error error = writeFile(pass.output, "failed"))
      return error;
  }
  if (!pass.deviceCodeMarker.empty() && mayHaveDeviceCode(pass))
    if (Error error = writeFile(pass.deviceCodeMarker, ""))
      return error;
  return writeFile(pass.readList, readList->text());
}

Error runStep(const step::DigestPasses &digest) {
  const auto hasRun = [](const step::Preprocess &pass) {
    return llvm::sys::fs::exists(pass.output);
  };
  if (!digest.settingsMatter && llvm::none_of(digest.others, hasRun))
    return Error::success();
  llvm::BLAKE3 hash;
  hash.update(digest.settings);
  for (const step::Preprocess &pass : digest.others)
    hash.update(textOf(pass.output) + '\0');

  auto text = readFile(digest.shown.output);
  if (!text)
    return text.takeError();
  if (!digest.shown.line.has("-P"))
    *text += markersOfOtherFiles(digest);
  return writeFile(digest.shown.output, *text + "/* opencuda: the other passes are " +
                                            llvm::toHex(hash.final<16>()) + " */\n");
}

} // namespace opencuda
