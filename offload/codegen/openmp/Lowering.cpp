#include "offload/codegen/openmp/Lowering.h"

#include "offload/abi/Device.h"
#include "offload/codegen/Link.h"
#include "offload/codegen/openmp/RegionGraph.h"
#include "offload/codegen/openmp/VirtualTables.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Makes a kernel, which the host launches on one thread, of the functions in LLVM's `list`.
void lowerStructors(Module &module, StringRef list, StringRef kernelName, bool isReversed) {
  GlobalVariable *table = module.getNamedGlobal(list);
  if (!table)
    return;
  std::multimap<uint64_t, Function *> byPriority;
  for (Value *row : table->getInitializer()->operand_values()) {
    auto *fields = cast<Constant>(row);
    byPriority.emplace(cast<ConstantInt>(fields->getOperand(0))->getZExtValue(),
                       cast<Function>(fields->getOperand(1)));
  }
  table->eraseFromParent();
  auto functions = to_vector(make_second_range(byPriority));
  if (isReversed)
    std::ranges::reverse(functions);

  IRBuilder<> builder(module.getContext());
  Function *kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::ExternalLinkage, kernelName, module);
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  for (Function *function : functions)
    builder.CreateCall(function);
  builder.CreateRetVoid();
}

/// Clang's table has a row {1, name, flags, order} for each variable and indirect function.
bool hasIndirectFunctions(const Module &module) {
  const NamedMDNode *table = module.getNamedMetadata("omp_offload.info");
  return table && any_of(table->operands(), [](const MDNode *row) {
           auto field = [row](unsigned index) {
             return mdconst::extract<ConstantInt>(row->getOperand(index))->getZExtValue();
           };
           return field(0) == 1 && (field(2) & device::indirectEntryFlag);
         });
}

/// A pointer to a `declare target indirect` function may hold its address on the host.
void translateIndirectCalls(Module &module) {
  if (!hasIndirectFunctions(module))
    return;
  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall()) {
        IRBuilder<> builder(call);
        call->setCalledOperand(callRuntime(builder, "__opencuda_omp_device_function",
                                           builder.getPtrTy(), call->getCalledOperand()));
      }
}

/// Clang's header defines `operator new` inline, and lets it return null.
void preferRuntimeNew(Module &module) {
  if (Function *function = module.getFunction("_Znwm");
      function && function->hasLinkOnceLinkage()) {
    function->deleteBody();
    function->setComdat(nullptr);
  }
}

/// A GPU thread is one lane already, so `simd` asks for nothing, and LLVM must not warn about it.
void dropVectorizationRequests(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function))
      if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop))
        if (findOptionMDForLoopID(loop, "llvm.loop.vectorize.enable"))
          instruction.setMetadata(LLVMContext::MD_loop,
                                  makePostTransformationMetadata(module.getContext(), loop,
                                                                 {"llvm.loop.vectorize."}, {}));
}

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

/// "file:line:column", from the kernel's ident_t, whose text is ";file;function;line;column;;".
std::string placeOf(const Kernel &kernel) {
  Constant *ident = kernel.environment().getInitializer()->getAggregateElement(1U);
  Constant *fields = cast<GlobalVariable>(ident->stripPointerCasts())->getInitializer();
  StringRef text;
  getConstantStringInfo(fields->getAggregateElement(4U), text);
  auto [beforeColumn, column] = text.drop_front().drop_back(2).rsplit(';');
  auto [beforeLine, line] = beforeColumn.rsplit(';');
  return (beforeLine.rsplit(';').first + ":" + line + ":" + column).str();
}

bool mayRunAnyOf(const RegionGraph &program, const Kernel &kernel, const Functions &functions) {
  std::vector<Function *> roots = {kernel.function};
  for (const Region *region : kernel.regions)
    roots.push_back(region->outlined);
  return any_of(program.reachableFrom(roots),
                [&](Function *each) { return functions.contains(each); });
}

void printRemarks(const RegionGraph &program, const Functions &heapUsers) {
  for (const Kernel &kernel : program.kernels) {
    auto remark = [&](const Twine &text) {
      errs() << placeOf(kernel) << ": remark: " << text << " [-Rpass=offload]\n";
    };
    remark(Twine("target region is ") + (kernel.mode == Mode::Spmd ? "SPMD: " : "generic: ") +
           kernel.reason);
    if (kernel.mode != Mode::Serial && mayRunAnyOf(program, kernel, heapUsers))
      remark("threads take local variables from the device heap, which is slow, because their "
             "addresses may reach other threads");
  }
}

void prepare(Module &module) {
  lowerStructors(module, "llvm.global_ctors", constructorKernel, false);
  lowerStructors(module, "llvm.global_dtors", "__opencuda_destruct", true);
  preferRuntimeNew(module);
  resolveAliases(module);
  translateVirtualTables(module);
  dropVectorizationRequests(module);
  initializeTeamVariables(module);
}

void lowerConstructs(Module &module, const PassRunner &passes, const Options &options) {
  std::optional<RegionGraph> program;
  passes.run("omp-modes", [&] { chooseModes(program.emplace(module)); });
  Functions heapUsers;
  passes.run("omp-sharing", [&] {
    limitThreadsToCopies(*program);
    heapUsers = placeLocalVariables(*program);
  });
  if (!options.remarks.empty() && Regex(options.remarks).match("offload"))
    printRemarks(*program, heapUsers);
  passes.run("omp-distribute", [&] { rescheduleDistributeLoops(*program); });
  passes.run("omp-regions", [&] { lowerRegions(*program); });
}

Error addRuntime(Module &module, const Backend &backend, const Options &options) {
  ModuleOrError runtime = openLibrary(options.deviceRuntime, module.getContext());
  if (!runtime)
    return runtime.takeError();
  if (Error error = linkNeeded(module, std::move(*runtime)))
    return error;
  internalize(module, options.model);
  backend.retarget(module);
  backend.runPasses(module, "always-inline,globaldce");
  return Error::success();
}

} // namespace

void lower(Module &module, const Backend &backend, const PassRunner &passes,
           const Options &options) {
  passes.run("omp-prepare", prepare);
  passes.run("omp-locals", [&] {
    recoverLocals(module);
    internalize(module, options.model);
    // Even at -O0, as the steps that follow trace values and cannot see through stack slots.
    backend.runPasses(module, "globaldce,function(sroa<preserve-cfg>)");
  });
  passes.run("omp-tasks", [&] {
    copyTaskReductions(module);
    lowerTasks(module);
  });
  lowerConstructs(module, passes, options);
  passes.run("omp-indirect-calls", [&] {
    translateIndirectCalls(module);
    backend.runPasses(module, "globaldce");
  });
}

Error linkRuntime(Module &module, const Backend &backend, const PassRunner &passes,
                  const Options &options) {
  if (Error error =
          passes.tryRun("omp-runtime", [&] { return addRuntime(module, backend, options); }))
    return error;
  passes.run("omp-thread-state", passThreadState);
  return Error::success();
}

} // namespace opencuda::codegen::openmp
