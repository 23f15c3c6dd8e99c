#include "offload/codegen/Codegen.h"

#include "offload/codegen/Atomics.h"
#include "offload/codegen/Backend.h"
#include "offload/codegen/CallerLines.h"
#include "offload/codegen/Link.h"
#include "offload/codegen/LongDouble.h"
#include "offload/codegen/Math.h"
#include "offload/codegen/Passes.h"
#include "offload/codegen/Printf.h"
#include "offload/codegen/Tuning.h"
#include "offload/codegen/Undefined.h"
#include "offload/codegen/Unsupported.h"
#include "offload/codegen/cuda/Dialect.h"
#include "offload/codegen/openmp/Lowering.h"
#include "offload/codegen/openmp/VirtualTables.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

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

void keepExternalFunctions(llvm::Module &module) {
  std::vector<llvm::GlobalValue *> kept;
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      kept.push_back(&function);
  llvm::appendToUsed(module, kept);
}

/// The limit goes into the PTX, since a driver that compiles it gets none of the assembler's flags.
/// As under nvcc, a kernel's own launch bounds take precedence.
void limitRegisters(llvm::Module &module, unsigned count) {
  for (llvm::Function &function : module)
    if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
        !function.hasFnAttribute("nvvm.maxnreg") && !function.hasFnAttribute("nvvm.maxntid") &&
        !function.hasFnAttribute("nvvm.reqntid"))
      function.addFnAttr("nvvm.maxnreg", std::to_string(count));
}

llvm::Error addMath(llvm::Module &module, const Backend &backend, const Options &options) {
  if (llvm::Error error = linkMath(module, options.mathLibrary))
    return error;
  internalize(module, options.model);
  backend.retarget(module);
  backend.runPasses(module, "globaldce");
  // The lowering is ours, and invalid IR would make the optimiser do anything at all.
  if (options.model == image::Model::OpenMP)
    verify(module);
  return llvm::Error::success();
}

void addDialect(llvm::Module &module, const Backend &backend, const Options &options) {
  cuda::defineOperations(module);
  cuda::alignForVectors(module);
  const std::vector<llvm::WeakVH> wrapped = cuda::wrapSignedArithmetic(module);
  if (options.optimization == 0)
    return;
  backend.runPasses(module, "function(sroa)");
  cuda::hideDivisors(module);
  backend.runPasses(module, "function(early-cse)");
  cuda::assumeNoOverflow(module, wrapped);
}

/// Links the routines of the device runtime that only optimised code shows the need for.
llvm::Error addLateRoutines(llvm::Module &module, const Backend &backend, const Options &options) {
  if (llvm::none_of(module, [](const llvm::Function &function) {
        return function.isDeclaration() && function.getName().starts_with("__opencuda_");
      }))
    return llvm::Error::success();
  ModuleOrError runtime = openLibrary(options.deviceRuntime, module.getContext());
  if (!runtime)
    return runtime.takeError();
  if (llvm::Error error = linkNeeded(module, std::move(*runtime)))
    return error;
  internalize(module, options.model);
  backend.retarget(module);
  return llvm::Error::success();
}

/// Replaces what the GPU and its driver lack, or says why that cannot be done.
llvm::Error fillGaps(llvm::Module &module, const Backend &backend, const PassRunner &passes,
                     const Options &options) {
  passes.run("long-double", [&] {
    if (foldLongDoubleCalls(module))
      backend.optimize(module);
    callLongDoubleRoutines(module);
  });
  if (llvm::Error error = checkOperations(module, options))
    return error;
  passes.run("printf", [&] { translatePrintfFormats(module, options.model); });
  return passes.tryRun("late-library", [&] {
    storeWideFloatsAsIntegers(module);
    return addLateRoutines(module, backend, options);
  });
}

/// The last step before PTX: pointers then name their address spaces.
void tuneMemoryAccesses(llvm::Module &module, const Backend &backend, const PassRunner &passes) {
  passes.run("wide-loads", [&] {
    widenSmallCopies(module);
    restoreLastOffsets(module);
  });
  passes.run("strided-loops", unrollStridedLoops);
  // The back end vectorises too, but by then it has rewritten the addresses in loops, and it never
  // learns how a shared array is aligned.
  passes.run("vectorize", [&] {
    backend.runPasses(
        module, "function(infer-address-spaces,early-cse,infer-alignment,load-store-vectorizer)",
        Backend::Need::Optional);
  });
}

llvm::Expected<std::string> compile(const Options &options, llvm::LLVMContext &context) {
  ModuleOrError linked = linkInputs(options.inputs, context);
  if (!linked)
    return linked.takeError();
  llvm::Module &module = **linked;
  Backend backend(options);
  const PassRunner passes(module, options.tracing);
  passes.run("link", [&] {
    defineTraps(module);
    if (options.keepFunctions)
      keepExternalFunctions(module);
    keepInlineDefinitions(module);
  });

  const bool fusesByMarks = options.fuseMultiplyAdd && restrictsFusion(module);
  if (fusesByMarks)
    backend.fuseOnlyWhereMarked();

  bool isOpenMP = options.model == image::Model::OpenMP;
  if (isOpenMP)
    openmp::lower(module, backend, passes, options);
  if (options.remarksOnly)
    return "";
  if (isOpenMP)
    if (llvm::Error error = openmp::linkRuntime(module, backend, passes, options))
      return error;
  if (!isOpenMP)
    passes.run("cuda-long-double", cuda::narrowLongDoubles);
  if (llvm::Error error = passes.tryRun("math", [&] { return addMath(module, backend, options); }))
    return error;
  if (fusesByMarks)
    allowFusionInLibrary(module);

  UndefinedSymbols undefined(module);
  if (!isOpenMP)
    passes.run("cuda-dialect", [&] { addDialect(module, backend, options); });
  passes.run("optimize", [&] {
    backend.optimize(module);
    if (isOpenMP && openmp::replaceHostOnlyVirtuals(module))
      backend.runPasses(module, "globaldce");
    if (!isOpenMP && options.optimization > 1)
      meetUnrollCounts(module);
  });
  if (llvm::Error error = undefined.check(module, options.model))
    return error;
  if (llvm::Error error = fillGaps(module, backend, passes, options))
    return error;
  passes.run("fusion", limitFusion);
  passes.run("caller-lines", attributeToCallers);
  if (isOpenMP)
    passes.run("omp-local-atomics", openmp::guardLocalAtomics);
  if (options.optimization > 1)
    tuneMemoryAccesses(module, backend, passes);
  passes.run("atomics", orderAtomics);
  if (options.maxRegisters)
    limitRegisters(module, options.maxRegisters);
  return backend.emitPtx(module);
}

} // namespace

llvm::Error useLlvmOptions(llvm::ArrayRef<std::string> options) {
  std::vector<const char *> words = {"-mllvm"};
  for (const std::string &option : options)
    words.push_back(option.c_str());
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (options.empty() || llvm::cl::ParseCommandLineOptions(words.size(), words.data(), "", &stream))
    return llvm::Error::success();
  return llvm::createStringError(problem.empty() ? "-mllvm: a value is not valid"
                                                 : llvm::StringRef(problem).rtrim());
}

llvm::Expected<std::string> generatePtx(const Options &options) {
  if (llvm::Error error = useLlvmOptions(options.llvmOptions))
    return error;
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
