// One pass of the front end over one source.
#include "driver/frontend/Compiler.h"
#include "driver/frontend/CudaVersionMark.h"
#include "driver/frontend/Dependencies.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/IgnoredRegions.h"
#include "driver/frontend/MixedModels.h"
#include "driver/frontend/PrecompiledHeaders.h"
#include "driver/lint/checker/Checker.h"
#include "driver/mend/Mends.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "offload/codegen/Passes.h"
#include "offload/embed/Bitcode.h"
#include "offload/embed/ManagedVariables.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

class DeclareTargetWatcher : public clang::ASTConsumer, clang::ASTMutationListener {
public:
  DeclareTargetWatcher(const clang::CompilerInstance &compiler, bool &seen)
      : compiler_(compiler), seen_(seen) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }
  void DeclarationMarkedOpenMPDeclareTarget(const clang::Decl *declaration,
                                            const clang::Attr *) override {
    // Clang's own <stdio.h> and its kin mark declarations, which is no code for the device.
    const clang::SourceManager &sources = compiler_.getSourceManager();
    seen_ |= !sources.getFilename(sources.getFileLoc(declaration->getLocation()))
                  .starts_with(compiler_.getHeaderSearchOpts().ResourceDir);
  }

private:
  const clang::CompilerInstance &compiler_;
  bool &seen_;
};

class LintAction : public clang::ASTFrontendAction {
public:
  explicit LintAction(const lint::Request &request) : request_(request) {}

  lint::Outcome outcome;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    return mend::watch(compiler, lint::createChecker(compiler, request_, outcome));
  }

  const lint::Request &request_;
};

llvm::Error runLintAlone(clang::CompilerInstance &compiler, const lint::Request &request) {
  auto &action = *new LintAction(request);
  // Clang's errors are among the findings.
  compiler.ExecuteAction(action);
  return lint::store(action.outcome, request);
}

/// False if one is an error.
bool printFindings(const lint::Outcome &outcome) {
  for (const lint::Finding &finding : outcome.findings)
    llvm::errs() << framing::start << finding.key() << framing::keyEnd << finding.text()
                 << framing::end;
  return llvm::none_of(outcome.findings, std::mem_fn(&lint::Finding::isError));
}

class ParseAction : public clang::EmitLLVMOnlyAction {
public:
  explicit ParseAction(const step::Parse &parse) : parse_(parse) {}

  lint::Outcome lintOutcome;

  /// Of a host pass. Most files of a large program have none, and need no device passes.
  bool hasDeviceCode(const llvm::Module &module) const {
    return declaresTarget_ || module.getNamedMetadata("omp_offload.info");
  }

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef path) override {
    if (parse_.refusesTargetDirectives)
      refuseTargetDirectives(compiler.getPreprocessor());
    // The text counts too, since the host pass skips what is under #ifdef __NVPTX__.
    const clang::SourceManager &sources = compiler.getSourceManager();
    declaresTarget_ = sources.getBufferData(sources.getMainFileID()).contains("declare target");

    // The file's name becomes the module's, and so reaches the output.
    mend::Consumer consumer = mend::wrapGenerator(
        {compiler, parse_.sourceId},
        EmitLLVMOnlyAction::CreateASTConsumer(compiler, llvm::sys::path::filename(path)));
    const auto putFirst = [&](mend::Consumer first) {
      consumer = mend::inSequence(std::move(first), std::move(consumer));
    };
    const clang::LangOptions &language = compiler.getLangOpts();
    if (language.OpenMP)
      putFirst(std::make_unique<DeclareTargetWatcher>(compiler, declaresTarget_));
    if (language.CUDA && language.OpenMPIsTargetDevice)
      putFirst(refuseCudaVariablesInRegions(compiler.getDiagnostics()));
    if (parse_.lint)
      putFirst(lint::createChecker(compiler, *parse_.lint, lintOutcome));
    return mend::watch(compiler, std::move(consumer));
  }

  const step::Parse &parse_;
  bool declaresTarget_ = false;
};

} // namespace

llvm::Error runStep(const step::Parse &parse) {
  if (parse.lint && !parse.lint->folder.empty())
    if (const std::error_code error = llvm::sys::fs::set_current_path(parse.lint->folder))
      return llvm::createFileError(parse.lint->folder, error);
  const PreparedPass pass = usePrecompiledHeaders(parse);
  auto compiler = createCompiler(pass.line, pass.files);
  if (!compiler)
    return compiler.takeError();
  compiler->createFileManager();
  mend::prepare({*compiler, parse.sourceId});
  clang::CodeGenOptions &options = compiler->getCodeGenOpts();
  if (parse.keepLocations && options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  const auto readList = std::make_shared<ReadList>();
  if (!parse.readList.empty())
    compiler->addDependencyCollector(readList);
  compiler->LoadRequestedPlugins();

  if (parse.lint && !parse.lint->findingsFile.empty())
    return runLintAlone(*compiler, *parse.lint);

  auto &action = *new ParseAction(parse);
  const bool parsed = compiler->ExecuteAction(action);
  if (!parse.readList.empty())
    if (llvm::Error error = writeFile(parse.readList, readList->text()))
      return error;
  if (!printFindings(action.lintOutcome) || !parsed)
    return alreadyReported();
  llvm::Module &module = *action.takeModule().release();
  mend::finish(module);

  if (module.getTargetTriple().isNVPTX())
    embed::markManagedVariables(module);
  else
    markCudaVersion(module, compiler->getPreprocessor());

  if (parse.verifies)
    codegen::verify(module);
  llvm::Error error = writeFile(parse.output, embed::toBitcode(module));
  if (!error && !parse.deviceCodeMarker.empty() && action.hasDeviceCode(module))
    error = writeFile(parse.deviceCodeMarker, "");
  return error;
}

} // namespace opencuda
