#include "offload/codegen/Backend.h"

#include "offload/codegen/Denormals.h"
#include "offload/codegen/Directives.h"

#include "offload/codegen/cuda/Dialect.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/PrintPasses.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace opencuda::codegen {
namespace {

/// A value that -mllvm has given stays, but a list grows.
void setLlvmOption(llvm::StringRef name, llvm::StringRef value) {
  llvm::cl::Option &option = *llvm::cl::getRegisteredOptions().at(name);
  if (option.getNumOccurrences() == 0 || option.getNumOccurrencesFlag() == llvm::cl::ZeroOrMore)
    option.addOccurrence(0, name, value);
}

void setLlvmOptions(const Options &options) {
  // The GPU has no C library, which would otherwise switch this pass off.
  setLlvmOption("enable-memcpyopt-without-libcalls", "true");
  // OpenMP constructs are lowered before the optimiser runs, for a runtime that it does not know.
  setLlvmOption("openmp-opt-disable", "true");
  // LLVM's own 75 repeats a body of twenty instructions twice, and nvcc does so eight times.
  setLlvmOption("unroll-partial-threshold", "180");
  // Conversions between floats and wider integers would otherwise call a library.
  setLlvmOption("expand-fp-convert-bits", "64");
  // libdevice asks these two through __nvvm_reflect, and LLVM's own answer is "approximate".
  const bool preciseDivision = options.division == Options::Division::Precise;
  setLlvmOption("nvvm-reflect-add",
                "__CUDA_PREC_SQRT=" + std::to_string(options.preciseSquareRoot));
  setLlvmOption("nvvm-reflect-add", "__CUDA_PREC_DIV=" + std::to_string(preciseDivision));
  if (!preciseDivision)
    setLlvmOption("nvptx-prec-divf32", options.division == Options::Division::Fast ? "0" : "1");
  if (!options.preciseSquareRoot)
    setLlvmOption("nvptx-prec-sqrtf32", "false");
}

std::unique_ptr<llvm::TargetMachine> createMachine(const Options &options) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  setLlvmOptions(options);

  llvm::TargetOptions target;
  target.AllowFPOpFusion =
      options.fuseMultiplyAdd ? llvm::FPOpFusion::Fast : llvm::FPOpFusion::Strict;
  // ptxas knows only the one-string form of `.file`.
  target.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DisableDwarfDirectory;

  llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string unused;
  std::string features =
      llvm::formatv("+ptx{0}{1}", options.ptxVersion.major, options.ptxVersion.minor);
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, options.arch.name(), features, target, llvm::Reloc::PIC_,
                                std::nullopt,
                                *llvm::CodeGenOpt::getLevel(int(options.optimization))));
}

/// What answers LLVM's options for debugging and timing. Its standard set would also skip the
/// functions that -O0 has marked, which must be lowered like any other.
struct Instruments {
  Instruments(llvm::LLVMContext &context, Backend::Need need)
      : changes(llvm::PrintChanged == llvm::ChangePrinter::Verbose), gate(context) {
    printer.registerCallbacks(callbacks);
    changes.registerCallbacks(callbacks);
    timer.registerCallbacks(callbacks);
    if (need == Backend::Need::Optional)
      gate.registerCallbacks(callbacks);
  }

  llvm::PassInstrumentationCallbacks callbacks;
  llvm::PrintIRInstrumentation printer;
  llvm::IRChangedPrinter changes;
  llvm::TimeProfilingPassesHandler timer;
  llvm::OptPassGateInstrumentation gate;
};

/// LLVM notes which bytes of a widened load are used. It is a hint, and would demand PTX 8.3.
std::string withoutByteMasks(llvm::StringRef ptx) {
  std::string kept;
  while (!ptx.empty()) {
    auto [before, rest] = ptx.split(".pragma \"used_bytes_mask ");
    kept += before;
    ptx = rest.split(';').second;
  }
  return kept;
}

/// The back end makes one `mul.wide` of a shift that cannot overflow and its extension. For a shift
/// into the sign bit, it reads the factor as negative.
void unmarkShiftsIntoSign(llvm::Module &module) {
  using namespace llvm::PatternMatch;
  for (llvm::Function &function : module)
    for (llvm::Instruction &shift : instructions(function))
      if (const llvm::APInt *count = nullptr;
          match(&shift, m_NSWShl(m_Value(), m_APInt(count))) && *count == count->getBitWidth() - 1)
        shift.setHasNoSignedWrap(false);
}

} // namespace

Backend::Backend(const Options &options)
    : model_(options.model), optimization_(options.optimization), machine_(createMachine(options)) {
}

Backend::~Backend() = default;

void Backend::retarget(llvm::Module &module) const {
  // Library code follows the program's choice about denormal numbers.
  const bool flushes = flushesDenormals(module);
  for (llvm::Function &function : module) {
    if (function.isIntrinsic())
      continue;
    function.addFnAttr("target-cpu", machine_->getTargetCPU());
    function.addFnAttr("target-features", machine_->getTargetFeatureString());
    if (flushes)
      flushDenormals(function);
  }
}

void Backend::fuseOnlyWhereMarked() {
  machine_->Options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
}

void Backend::runPasses(llvm::Module &module, llvm::StringRef pipeline, Need need) const {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = optimization_ > 1;
  tuning.LoopUnrolling = tuning.LoopInterleaving = optimization_ > 1;
  Instruments instruments(module.getContext(), need);
  if (model_ == image::Model::Cuda)
    cuda::keepDoubtfulPaths(instruments.callbacks);
  llvm::PassBuilder builder(machine_.get(), tuning, std::nullopt, &instruments.callbacks);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

void Backend::optimize(llvm::Module &module) const {
  runPasses(module, llvm::formatv("default<O{0}>,globaldce", optimization_).str(), Need::Optional);
}

std::string Backend::emitPtx(llvm::Module &module) const {
  unmarkShiftsIntoSign(module);
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  {
    llvm::legacy::PassManager passes;
    passes.add(new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    machine_->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
    passes.run(module);
  }
  return withDirectives(withoutByteMasks(text), module);
}

} // namespace opencuda::codegen
