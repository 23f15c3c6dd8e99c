#include "runtime/vgpu/jit/Compiler.h"

#include "runtime/vgpu/jit/CodeCache.h"
#include "runtime/vgpu/jit/Passes.h"
#include "runtime/vgpu/jit/thread/Kernel.h"
#include "runtime/vgpu/jit/warp/Stages.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/DiagnosticInfo.h>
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
constexpr llvm::StringLiteral threadPipeline =
    "cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce,"
    "function(instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse)";

/// `Unit` is a module or a function.
template <typename Unit>
void runPipeline(Unit &unit, llvm::StringRef text, llvm::TargetMachine *target = nullptr) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::PassManager<Unit> passes;
  llvm::cantFail(builder.parsePassPipeline(passes, text));
  passes.run(unit, std::get<llvm::AnalysisManager<Unit> &>(std::tie(modules, functions)));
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

  /// Each kernel is a library of its own, so that names need not differ.
  template <typename Entry>
  std::optional<Failure> link(llvm::StringRef object, llvm::StringRef name, Entry &entry,
                              CompiledKernel &kernel) {
    orc::ExecutionSession &session = linker_->getExecutionSession();
    orc::JITDylib &library = session.createBareJITDylib("kernel" + std::to_string(libraries_++));
    library.addToLinkOrder(linker_->getMainJITDylib());
    kernel.owner = {nullptr, [&](void *) { llvm::consumeError(session.removeJITDylib(library)); }};
    llvm::Error error =
        linker_->addObjectFile(library, llvm::MemoryBuffer::getMemBufferCopy(object));
    auto address = error ? std::move(error) : linker_->lookup(library, name);
    if (!address)
      return Failure{llvm::toString(address.takeError())};
    entry = address->toPtr<Entry>();
    return std::nullopt;
  }

  /// The name and the features of the CPU.
  const std::string cpu = [] {
    orc::JITTargetMachineBuilder host = describeHost(Tier::Quick);
    std::vector<std::string> features = host.getFeatures().getFeatures();
    llvm::sort(features);
    return host.getCPU() + llvm::join(features, "");
  }();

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
  std::atomic<unsigned> libraries_ = 0;
};

/// An empty module for this machine, in a context of its own.
struct Workspace {
  llvm::LLVMContext context;
  llvm::Module module{"", context};

  Workspace() {
    context.setDiscardValueNames(true);
    module.setDataLayout(Backend::instance().dataLayout());
    module.setTargetTriple(Backend::instance().triple());
  }

  std::optional<Failure> verify(const std::string &otherwise) const {
    std::string defects;
    if (llvm::raw_string_ostream stream(defects); llvm::verifyModule(module, &stream))
      return Failure{otherwise + ": " + defects.substr(0, defects.find('\n'))};
    return std::nullopt;
  }

  std::optional<Failure> translate(KernelBuilder &builder, const std::string &entry) const {
    const std::optional<Failure> failure = builder.build(entry);
    return failure ? failure : verify("an instruction's types do not suit it");
  }

  Result<std::string> generateCode(llvm::TargetMachine &target) {
    auto object = orc::SimpleCompiler(target)(module);
    if (!object)
      return Failure{llvm::toString(object.takeError())};
    return (*object)->getBuffer().str();
  }
};

/// The code generator tells the size of a frame only as a warning.
void learnFrameSize(llvm::Function &function, CodeFacts &facts) {
  function.addFnAttr("warn-stack-size", "0");
  function.getContext().setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *diagnostic, void *facts) {
        if (const auto *frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(diagnostic))
          static_cast<CodeFacts *>(facts)->frameBytes = frame->getStackSize();
      },
      &facts);
}

/// From the code of a lane to what the cache keeps: the facts, and then the object file.
Result<std::string> generateVectorCode(Workspace &work, Tier tier) {
  CompiledKernel kernel;
  kernel.tier = tier;
  for (const auto stage : {flatten, widen})
    if (std::optional<Failure> failure = stage(*work.module.getFunction(warpEntry), kernel))
      return *failure;
  llvm::Function &warp = *work.module.getFunction(warpEntry);
  runPasses(warp,
            "unreachableblockelim,mem2reg,instsimplify,adce,simplifycfg<no-speculate-blocks>");
  if (std::optional<Failure> failure = work.verify("its vector code is faulty"))
    return *failure;

  warp.addFnAttr("prefer-vector-width", "512");
  learnFrameSize(warp, kernel);
  Result<std::string> object = Backend::instance().withTarget(
      tier, [&](llvm::TargetMachine &target) { return work.generateCode(target); });
  if (object)
    object->insert(0, reinterpret_cast<const char *>(static_cast<CodeFacts *>(&kernel)),
                   sizeof(CodeFacts));
  return object;
}

/// The code of a lane stands for the PTX that the kernel reaches, and for nothing else.
std::string cacheKeyOf(const llvm::Module &lane) {
  std::string key = Backend::instance().cpu;
  llvm::raw_string_ostream stream(key);
  llvm::WriteBitcodeToFile(lane, stream);
  return key;
}

} // namespace

void runPasses(llvm::Function &function, std::string_view pipeline) {
  runPipeline(function, pipeline);
}

std::optional<Failure> checkInstructions(const ModuleLayout &program, const KernelPlan &plan,
                                         const Services &services) {
  Workspace work;
  KernelBuilder builder(work.module, program, plan, services, Tier::Quick);
  return work.translate(builder, "kernel");
}

Result<CompiledKernel> compile(const ModuleLayout &program, const KernelPlan &plan,
                               const Services &services, Tier tier) {
  static std::atomic<unsigned> compiled = 0;
  const std::string entry = "kernel" + std::to_string(compiled++);
  Backend &backend = Backend::instance();
  if (llvm::Error error = services.debuggable ? backend.announceCode() : llvm::Error::success())
    return Failure{llvm::toString(std::move(error))};
  if (services.debuggable)
    tier = Tier::Quick;
  Workspace work;
  KernelBuilder builder(work.module, program, plan, services, tier);
  if (std::optional<Failure> failure = work.translate(builder, entry))
    return *failure;

  CompiledKernel kernel;
  const Result<std::string> object = backend.withTarget(tier, [&](llvm::TargetMachine &target) {
    if (tier == Tier::Optimised)
      runPipeline(work.module, threadPipeline, &target);
    kernel = builder.finish();
    return work.generateCode(target);
  });
  if (auto failure = object ? backend.link(*object, entry, kernel.run, kernel) : object.error())
    return *failure;
  kernel.tier = tier;
  kernel.isFinal = tier == Tier::Optimised || services.debuggable;
  return kernel;
}

Result<CompiledKernel> compileForWarps(const ModuleLayout &program, const KernelPlan &plan,
                                       const Services &services, LaneLayout layout, Tier tier) {
  if (!__builtin_cpu_supports("x86-64-v3"))
    return Failure{"this CPU lacks AVX2"};
  Workspace work;
  CompiledKernel kernel;
  if (auto failure = translateLane(work.module, program, plan, services, layout, kernel))
    return *failure;

  const std::string key = cacheKeyOf(work.module);
  std::optional<std::string> code;
  for (const Tier tried : {Tier::Optimised, Tier::Quick})
    if (!code && tried >= tier) {
      code = findCachedCode(key + char(tried));
      tier = code ? tried : tier;
    }
  kernel.fromCache = code.has_value();
  if (!code) {
    Result<std::string> generated = generateVectorCode(work, tier);
    if (!generated)
      return generated.error();
    code = std::move(*generated);
    cacheCode(key + char(tier), *code);
  }
  std::memcpy(static_cast<CodeFacts *>(&kernel), code->data(), sizeof(CodeFacts));
  if (auto failure = Backend::instance().link(llvm::StringRef(*code).drop_front(sizeof(CodeFacts)),
                                              warpEntry, kernel.runWarp, kernel))
    return *failure;
  kernel.tier = tier;
  kernel.isFinal = tier == Tier::Optimised;
  return kernel;
}

} // namespace opencuda::vgpu::jit
