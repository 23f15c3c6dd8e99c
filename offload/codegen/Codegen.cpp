#include "offload/codegen/Codegen.h"

#include "offload/codegen/Backend.h"
#include "offload/codegen/CallerLines.h"
#include "offload/codegen/Link.h"
#include "offload/codegen/Math.h"
#include "offload/codegen/Printf.h"
#include "offload/codegen/Undefined.h"
#include "offload/codegen/openmp/Lowering.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Regex.h>

namespace opencuda::codegen {
namespace {

/// Keeps LLVM's errors for the caller, and prints its warnings and the remarks that were asked for.
class Diagnostics : public llvm::DiagnosticHandler {
public:
  Diagnostics(const std::string &remarks, std::vector<std::string> &errors)
      : remarks_(remarks), errors_(errors) {}

  bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
    return remarks_.isValid() && remarks_.match(pass);
  }
  bool isAnyRemarkEnabled() const override { return remarks_.isValid(); }

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    const auto *remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&info);
    // As under nvcc, a `#pragma unroll` that cannot be met is no cause for a warning.
    bool isUnmetHint = info.getKind() == llvm::DK_OptimizationFailure;
    if (remark && (!remark->isEnabled() || (isUnmetHint && !isAnyRemarkEnabled())))
      return true;
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    info.print(printer);
    if (info.getSeverity() == llvm::DS_Error)
      errors_.push_back(llvm::StringRef(text).rtrim().str());
    else
      llvm::errs() << "opencuda: "
                   << llvm::LLVMContext::getDiagnosticMessagePrefix(info.getSeverity()) << ": "
                   << text << "\n";
    return true;
  }

private:
  llvm::Regex remarks_;
  std::vector<std::string> &errors_;
};

llvm::Expected<std::string> compile(const Options &options, llvm::LLVMContext &context) {
  ModuleOrError linked = linkInputs(options.inputs, context);
  if (!linked)
    return linked.takeError();
  llvm::Module &module = **linked;
  Backend backend(options);
  defineTraps(module);

  bool isOpenMP = options.model == image::Model::OpenMP;
  if (isOpenMP)
    openmp::lower(module, backend, options);
  if (options.remarksOnly)
    return "";
  if (isOpenMP)
    if (llvm::Error error = openmp::linkRuntime(module, backend, options))
      return error;
  if (llvm::Error error = linkMath(module, options.mathLibrary))
    return error;
  internalize(module, options.model);
  backend.retarget(module);
  backend.runPasses(module, "globaldce");

  if (isOpenMP && llvm::verifyModule(module, &llvm::errs()))
    return llvm::createStringError("internal error: the lowered device code is not valid");

  UndefinedSymbols undefined(module);
  backend.optimize(module);
  if (llvm::Error error = undefined.check(module, options.model))
    return error;
  translatePrintfFormats(module);
  limitFusion(module);
  attributeToCallers(module);
  if (isOpenMP)
    openmp::guardLocalAtomics(module);
  backend.tuneMemoryAccesses(module);
  return backend.emitPtx(module);
}

} // namespace

llvm::Expected<std::string> generatePtx(const Options &options) {
  std::vector<std::string> errors;
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<Diagnostics>(options.remarks, errors));
  llvm::Expected<std::string> ptx = compile(options, context);
  if (errors.empty())
    return ptx;
  llvm::consumeError(ptx.takeError());
  return llvm::createStringError(llvm::join(errors, "\n"));
}

} // namespace opencuda::codegen
