#include "driver/frontend/Compiler.h"

#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/Support/TargetSelect.h>

namespace opencuda {
namespace {

class FramingPrinter : public clang::TextDiagnosticPrinter {
public:
  explicit FramingPrinter(clang::DiagnosticOptions &options)
      : TextDiagnosticPrinter(llvm::errs(), options) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    // A note has an empty key, which joins it to the diagnostic before it.
    llvm::SmallString<128> key;
    if (level != clang::DiagnosticsEngine::Note) {
      if (diagnostic.hasSourceManager())
        key = diagnostic.getLocation().printToString(diagnostic.getSourceManager());
      diagnostic.FormatDiagnostic(key);
    }
    llvm::errs() << framing::start << key << framing::keyEnd;
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    llvm::errs() << framing::end;
  }
};

} // namespace

llvm::Expected<clang::CompilerInstance &>
createCompiler(const ClangLine &line, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
               clang::DiagnosticConsumer *consumer) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();

  std::vector<const char *> arguments;
  for (const std::string &word : llvm::drop_begin(line.words))
    arguments.push_back(word.c_str());
  clang::DiagnosticOptions options;
  clang::TextDiagnosticBuffer early;
  clang::DiagnosticsEngine earlyEngine(clang::DiagnosticIDs::create(), options, &early,
                                       /*ShouldOwnClient=*/false);
  auto &compiler = *new clang::CompilerInstance;
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, earlyEngine,
                                                 line.words.front().c_str()))
    return failure(early.err_begin() == early.err_end() ? "Clang refused its flags"
                                                        : early.err_begin()->second);

  compiler.createVirtualFileSystem(std::move(files));
  compiler.createDiagnostics(consumer ? consumer : new FramingPrinter(compiler.getDiagnosticOpts()),
                             /*ShouldOwnClient=*/false);
  early.FlushDiagnostics(compiler.getDiagnostics());
  // "1 warning generated" would come once for each pass.
  compiler.setVerboseOutputStream(llvm::nulls());
  return compiler;
}

std::unique_ptr<clang::CompilerInstance> makeFreeable(clang::CompilerInstance &compiler) {
  compiler.getFrontendOpts().DisableFree = false;
  return std::unique_ptr<clang::CompilerInstance>(&compiler);
}

llvm::Error runStep(const step::RunClang &run) {
  auto compiler = createCompiler(run.line, llvm::vfs::getRealFileSystem());
  if (!compiler)
    return compiler.takeError();
  // The module takes its buffer's name, which must not be that of a scratch file.
  clang::FrontendInputFile &input = compiler->getFrontendOpts().Inputs.front();
  std::string bitcode;
  if (input.getKind().getLanguage() == clang::Language::LLVM_IR) {
    if (llvm::Error error = readFile(input.getFile()).moveInto(bitcode))
      return error;
    input = {llvm::MemoryBufferRef(bitcode, compiler->getCodeGenOpts().MainFileName),
             input.getKind()};
  }
  return clang::ExecuteCompilerInvocation(&*compiler) ? llvm::Error::success() : alreadyReported();
}

} // namespace opencuda
