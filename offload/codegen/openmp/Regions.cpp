// Replaces Clang's calls that start kernels and parallel regions by those of
// runtime/device/Parallel.cpp, so that every call of a region's code is a direct one.
#include "offload/codegen/openmp/RegionGraph.h"

#include "offload/codegen/Passes.h"

#include <llvm/Frontend/OpenMP/OMPDeviceConstants.h>
#include <llvm/Frontend/OpenMP/OMPGridValues.h>
#include <llvm/IR/DIBuilder.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

constexpr uint64_t slotBytes = 8;
constexpr int64_t reductionBufferBytes = 16 << 20;

/// A new function, with `builder` at its start. It takes its line from `model`, so that code which
/// is inlined into it keeps its own.
Function *startFunction(IRBuilder<> &builder, const Function &model, StringRef suffix,
                        ArrayRef<Type *> parameters) {
  auto &module = const_cast<Module &>(*model.getParent());
  Function *function =
      Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                       GlobalValue::InternalLinkage, model.getName() + suffix, module);
  function->setConvergent();
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  builder.SetCurrentDebugLocation(DebugLoc());
  if (DISubprogram *source = model.getSubprogram()) {
    DIBuilder debug(module, false, source->getUnit());
    DISubprogram *scope = debug.createFunction(
        source->getFile(), function->getName(), "", source->getFile(), source->getLine(),
        debug.createSubroutineType(debug.getOrCreateTypeArray({})), source->getLine(),
        DINode::FlagArtificial, DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
    debug.finalizeSubprogram(scope);
    function->setSubprogram(scope);
    builder.SetCurrentDebugLocation(
        DILocation::get(module.getContext(), source->getLine(), 0, scope));
  }
  return function;
}

Value *slotOf(IRBuilder<> &builder, Value *array, uint64_t index) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), array, index * slotBytes);
}

/// What the region captures, with the types of its function's parameters.
std::vector<Value *> takeCaptured(const Region &region) {
  IRBuilder<> builder(region.call);
  std::vector<Value *> values;
  for (auto [store, parameter] :
       zip(region.captures, drop_begin(region.outlined->args(), Region::firstCapturedParameter))) {
    values.push_back(builder.CreateBitOrPointerCast(store->getValueOperand(), parameter.getType()));
    store->eraseFromParent();
  }
  return values;
}

/// `void body(void **slots)`. Constants, such as the addresses of the team's variables, need none.
Function *makeBody(Function &outlined, ArrayRef<Value *> captured) {
  IRBuilder<> builder(outlined.getContext());
  Function *body = startFunction(builder, outlined, "_body", builder.getPtrTy());
  body->addFnAttr(Attribute::AlwaysInline);
  // Our runtime ignores the thread numbers that Clang passes around.
  Value *number = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), number);
  std::vector<Value *> arguments(Region::firstCapturedParameter, number);
  uint64_t slots = 0;
  for (Value *value : captured)
    arguments.push_back(
        isa<Constant>(value)
            ? value
            : builder.CreateLoad(value->getType(), slotOf(builder, body->getArg(0), slots++)));
  builder.CreateCall(&outlined, arguments);
  builder.CreateRetVoid();
  return body;
}

/// The one copy of a region that thread 0 and the waiting threads all call.
Function *makeEntrance(Function &outlined, Function *body, Value *mailbox) {
  IRBuilder<> builder(outlined.getContext());
  Function *entrance = startFunction(builder, outlined, "_entrance", {});
  entrance->addFnAttr(Attribute::NoInline);
  entrance->addFnAttr(ownThreadAttribute);
  callRuntime(builder, "__opencuda_omp_attend", builder.getVoidTy(), {body, mailbox});
  builder.CreateRetVoid();
  return entrance;
}

struct Entrance {
  ConstantInt *number;
  Function *function;
};

using Entrances = DenseMap<const Region *, Entrance>;

void lowerRegion(const Region &region, bool mayFork, bool mayNest, Entrances &entrances) {
  std::vector<Value *> captured = takeCaptured(region);
  Function *body = makeBody(*region.outlined, captured);
  erase_if(captured, IsaPred<Constant>);

  IRBuilder<> builder(region.call);
  uint64_t bytes = captured.size() * slotBytes;
  Value *slots = reserveInFrame(*region.call->getFunction(), bytes, Align(slotBytes));
  for (auto [index, value] : enumerate(captured))
    builder.CreateStore(value, slotOf(builder, slots, index));

  SmallVector<Value *> arguments = {body, slots, region.condition(), region.threads()};
  StringRef entry = "__opencuda_omp_parallel";
  if (mayFork) {
    Value *mailbox = reserveInSharedMemory(*body->getParent(), bytes, Align(slotBytes), "captured");
    Entrance entrance = {builder.getInt32(entrances.size() + 1),
                         makeEntrance(*region.outlined, body, mailbox)};
    entrances[&region] = entrance;
    arguments.append(
        {entrance.number, entrance.function, mailbox, builder.getInt32(captured.size())});
    entry = mayNest ? "__opencuda_omp_fork_or_nest" : "__opencuda_omp_fork";
  }
  callRuntime(builder, entry, builder.getVoidTy(), arguments);
  region.call->eraseFromParent();
}

/// In SPMD mode each thread evaluates the clauses, and must do so before the region changes memory.
void agreeOnWidth(const Region &region) {
  IRBuilder<> builder(region.call);
  if (!region.hasUniformWidth())
    callRuntime(builder, "__opencuda_omp_await_block", builder.getVoidTy(), {});
}

/// `void dispatch(uint32_t region)`, for this kernel's regions only, as each adds to its needs.
Function *makeDispatcher(const Kernel &kernel, const Entrances &entrances) {
  IRBuilder<> builder(kernel.function->getContext());
  Function *dispatch = startFunction(builder, *kernel.function, "_dispatch", builder.getInt32Ty());
  BasicBlock *never = BasicBlock::Create(builder.getContext(), "", dispatch);
  SwitchInst *choice = builder.CreateSwitch(dispatch->getArg(0), never);
  builder.SetInsertPoint(never);
  builder.CreateUnreachable();
  for (const Region *region : kernel.regions) {
    const Entrance &entrance = entrances.at(region);
    builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", dispatch));
    choice->addCase(entrance.number, builder.GetInsertBlock());
    builder.CreateCall(entrance.function);
    builder.CreateRetVoid();
  }
  return dispatch;
}

void setThreads(const Kernel &kernel, int64_t threads) {
  kernel.set(Setting::MinThreads, threads);
  kernel.set(Setting::MaxThreads, threads);
  kernel.function->addFnAttr("nvvm.maxntid", std::to_string(threads));
}

bool asksForThreadLimit(const Kernel &kernel) {
  return any_of(
      ArrayRef<StringRef>{"omp_get_thread_limit", "omp_get_max_threads", "omp_get_num_procs"},
      [&](StringRef name) { return !kernel.teamCallsOf(name).empty(); });
}

/// Clang sizes the block for a num_threads clause only where the region is the whole kernel.
void widenForRegions(const Kernel &kernel) {
  int64_t usual = omp::NVPTXGridValues.GV_Default_WG_Size;
  int64_t wanted = usual;
  for (const Region *region : kernel.regions)
    if (auto *threads = dyn_cast<ConstantInt>(region->threads()))
      wanted = std::max(wanted, threads->getSExtValue());
  if (wanted > usual && kernel.get(Setting::MaxThreads) == usual)
    setThreads(kernel, std::min<int64_t>(wanted, omp::NVPTXGridValues.GV_Max_WG_Size));
}

/// Each team has a slot in the buffer, unless that would take too much memory.
void sizeReductionBuffer(const Kernel &kernel) {
  constexpr unsigned slotsOperand = 2, bytesOperand = 3;
  std::vector<CallInst *> calls = kernel.teamCallsOf("__kmpc_nvptx_teams_reduce_nowait_v2");
  // Teams that combine in place need no buffer, but a size tells the host that there is a
  // reduction.
  if (calls.empty())
    return kernel.set(Setting::ReductionBytes, kernel.get(Setting::ReductionBytes) != 0);
  int64_t bytes = std::max<int64_t>(kernel.get(Setting::ReductionBytes), 1);
  for (CallInst *call : calls)
    bytes = std::max(bytes, cast<ConstantInt>(call->getArgOperand(bytesOperand))->getSExtValue());
  int64_t wanted = cast<ConstantInt>(calls.front()->getArgOperand(slotsOperand))->getSExtValue();
  int64_t slots = std::max<int64_t>(std::min(reductionBufferBytes / bytes, wanted), 1);
  kernel.set(Setting::ReductionBytes, bytes);
  kernel.set(Setting::ReductionSlots, slots);
  for (CallInst *call : calls)
    call->setArgOperand(slotsOperand, IRBuilder<>(call).getInt32(slots));
}

/// Sets what libomptarget works out the launch's shape from.
void shapeLaunch(const Kernel &kernel) {
  // For plain generic mode it would add a warp for the leading thread, which here is thread 0.
  if (!kernel.isSpmdForClang())
    kernel.set(Setting::ExecutionMode, omp::OMP_TGT_EXEC_MODE_GENERIC_SPMD);
  if (kernel.mode == Mode::Serial && !asksForThreadLimit(kernel))
    setThreads(kernel, 1);
  if (kernel.mode == Mode::Generic)
    widenForRegions(kernel);
  sizeReductionBuffer(kernel);
}

/// The host reads only the configuration; what the two pointers after it lead to can go.
void trimEnvironment(GlobalVariable &environment) {
  auto *whole = cast<ConstantStruct>(environment.getInitializer());
  Constant *null = Constant::getNullValue(whole->getOperand(1)->getType());
  if (auto *unused = dyn_cast<GlobalVariable>(whole->getOperand(2)))
    unused->setLinkage(GlobalValue::InternalLinkage);
  environment.setInitializer(
      ConstantStruct::get(whole->getType(), whole->getOperand(0), null, null));
}

void lowerKernel(const Kernel &kernel, const Entrances &entrances) {
  for (CallInst *finish : kernel.teamCallsOf("__kmpc_target_deinit")) {
    IRBuilder<> builder(finish);
    if (kernel.mode == Mode::Generic)
      callRuntime(builder, "__opencuda_omp_finish_generic", builder.getVoidTy(), {});
    finish->eraseFromParent();
  }

  trimEnvironment(kernel.environment());
  IRBuilder<> builder(kernel.start);
  SmallVector<Value *> arguments = {kernel.start->getArgOperand(1)};
  if (kernel.mode == Mode::Generic)
    arguments.push_back(makeDispatcher(kernel, entrances));
  StringRef entry = kernel.mode == Mode::Spmd      ? "__opencuda_omp_start_spmd"
                    : kernel.mode == Mode::Generic ? "__opencuda_omp_start_generic"
                                                   : "__opencuda_omp_start_serial";
  kernel.start->replaceAllUsesWith(callRuntime(builder, entry, builder.getInt32Ty(), arguments));
  kernel.start->eraseFromParent();
}

} // namespace

void lowerRegions(const RegionGraph &program) {
  for (const Kernel &kernel : program.kernels) {
    workOn(*kernel.function);
    shapeLaunch(kernel);
    if (kernel.mode == Mode::Spmd)
      agreeOnWidth(*kernel.regions.front());
  }

  Functions leaderCode = program.leaderCode();
  Functions concurrentCode = program.concurrentCode();
  Entrances entrances;
  for (const Region &region : program.regions) {
    workOn(*region.outlined);
    Function *function = region.call->getFunction();
    lowerRegion(region, leaderCode.contains(function), concurrentCode.contains(function),
                entrances);
  }
  for (const Kernel &kernel : program.kernels)
    lowerKernel(kernel, entrances);
}

} // namespace opencuda::codegen::openmp
