#include "driver/frontend/Dependencies.h"

#include "driver/frontend/Frontend.h"
#include "driver/frontend/PrecompiledHeaders.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <clang/Frontend/DependencyOutputOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {

bool ReadList::sawDependency(llvm::StringRef path, bool, bool isSystem, bool, bool) {
  if (!path.starts_with(precompiledFolder) && path != "<built-in>")
    text_ += ((isSystem ? "S" : "U") + path + "\n").str();
  return false;
}

llvm::Error runStep(const step::WriteDependencies &write) {
  clang::DependencyOutputOptions options;
  options.OutputFile = write.output;
  options.Targets = write.line.valuesOf("-MT");
  options.IncludeSystemHeaders = write.line.has("-sys-header-deps");
  options.UsePhonyTargets = write.line.has("-MP");

  clang::DependencyFileGenerator rule(options);
  // The source comes first: make rules use it as $<, and -MP gives it no rule of its own.
  rule.maybeAddDependency(llvm::sys::path::remove_leading_dotslash(write.line.input()), false,
                          false, false, false);
  for (const std::string &list : write.readLists) {
    if (!llvm::sys::fs::exists(list))
      continue;
    auto lines = readFile(list);
    if (!lines)
      return lines.takeError();
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(*lines).rtrim('\n'), '\n'))
      rule.maybeAddDependency(line.substr(1), false, line.starts_with("S"), false, false);
  }
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions,
                                       new clang::DiagnosticConsumer);
  rule.finishedMainFile(diagnostics);
  return diagnostics.hasErrorOccurred() ? failure("cannot write '" + write.output + "'")
                                        : llvm::Error::success();
}

} // namespace opencuda
