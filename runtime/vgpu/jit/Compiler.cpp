#include "runtime/vgpu/jit/Compiler.h"

#include "runtime/vgpu/jit/thread/Kernel.h"

#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include <atomic>
#include <mutex>

namespace opencuda::vgpu::jit {
namespace {

namespace orc = llvm::orc;

// PTX has been optimised once already. What is left is to undo its calling convention and its
// untyped registers, and to share the work of translating addresses.
constexpr llvm::StringLiteral pipeline =
    "cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce,"
    "function(instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse)";

void optimise(llvm::Module &module, llvm::TargetMachine &target) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

class Backend {
public:
  /// Never destroyed: a stream may still be running a kernel while the process exits.
  static Backend &instance() {
    static Backend &backend = *new Backend;
    return backend;
  }

  const llvm::DataLayout &dataLayout() const { return linker_->getDataLayout(); }
  const llvm::Triple &triple() const { return linker_->getTargetTriple(); }

  /// Calls `use` with a target machine that no other thread is using.
  template <typename Use> auto withTarget(Tier tier, Use use) {
    Target &target = targets_[unsigned(tier)];
    const std::lock_guard lock(target.mutex);
    if (!target.machine)
      target.machine = llvm::cantFail(describeHost(tier).createTargetMachine());
    return use(*target.machine);
  }

  /// From now on, through GDB's interface for compilers.
  llvm::Error announceCode() {
    return announcing_.exchange(true) ? llvm::Error::success()
                                      : orc::enableDebuggerSupport(*linker_);
  }

  llvm::Error link(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef entry,
                   CompiledKernel &kernel) {
    const orc::ResourceTrackerSP tracker = linker_->getMainJITDylib().createResourceTracker();
    kernel.owner = {nullptr, [tracker](void *) { llvm::consumeError(tracker->remove()); }};
    if (llvm::Error error = linker_->addObjectFile(tracker, std::move(object)))
      return error;
    llvm::Expected<orc::ExecutorAddr> address = linker_->lookup(entry);
    if (address)
      kernel.run = address->toPtr<decltype(kernel.run)>();
    return address.takeError();
  }

private:
  struct Target {
    std::mutex mutex;
    std::unique_ptr<llvm::TargetMachine> machine;
  };

  Backend() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    linker_ = llvm::cantFail(orc::LLJITBuilder()
                                 .setJITTargetMachineBuilder(describeHost(Tier::Quick))
                                 .setPlatformSetUp(orc::setUpInactivePlatform)
                                 .create());
    // For the operations that this CPU has no instruction for.
    for (const char *library : {"libm.so.6", "libgcc_s.so.1"})
      linker_->getMainJITDylib().addGenerator(
          llvm::cantFail(orc::DynamicLibrarySearchGenerator::Load(library, '\0')));
  }

  static orc::JITTargetMachineBuilder describeHost(Tier tier) {
    orc::JITTargetMachineBuilder host = llvm::cantFail(orc::JITTargetMachineBuilder::detectHost());
    host.setCodeGenOptLevel(tier == Tier::Quick ? llvm::CodeGenOptLevel::None
                                                : llvm::CodeGenOptLevel::Less);
    host.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
    host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return host;
  }

  std::unique_ptr<orc::LLJIT> linker_;
  Target targets_[2];
  std::atomic<bool> announcing_ = false;
};

} // namespace

Result<CompiledKernel> compile(const Program &program, const KernelPlan &plan,
                               const Services &services, Tier tier) {
  static std::atomic<unsigned> compiled = 0;
  const std::string entry = "kernel" + std::to_string(compiled++);
  Backend &backend = Backend::instance();
  if (llvm::Error error = services.debuggable ? backend.announceCode() : llvm::Error::success())
    return Failure{llvm::toString(std::move(error))};
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module(entry, context);
  module.setDataLayout(backend.dataLayout());
  module.setTargetTriple(backend.triple());

  KernelBuilder builder(module, program, plan, services, tier);
  if (std::optional<Failure> failure = builder.build(entry))
    return *failure;
  std::string defects;
  if (llvm::raw_string_ostream stream(defects); llvm::verifyModule(module, &stream))
    return Failure{"an instruction's types do not suit it: " +
                   defects.substr(0, defects.find('\n'))};

  CompiledKernel kernel;
  auto object = backend.withTarget(tier, [&](llvm::TargetMachine &target) {
    if (tier == Tier::Optimised)
      optimise(module, target);
    kernel = builder.finish();
    return orc::SimpleCompiler(target)(module);
  });
  if (llvm::Error error =
          object ? backend.link(std::move(*object), entry, kernel) : object.takeError())
    return Failure{llvm::toString(std::move(error))};
  return kernel;
}

} // namespace opencuda::vgpu::jit
