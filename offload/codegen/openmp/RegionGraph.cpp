#include "offload/codegen/openmp/RegionGraph.h"

#include "offload/codegen/Passes.h"

#include <llvm/Frontend/OpenMP/OMPDeviceConstants.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

constexpr StringLiteral parallelEntry = "__kmpc_parallel_60";

void findCaptures(Value &address, int64_t offset, Region &region) {
  const DataLayout &layout = region.call->getDataLayout();
  for (User *user : address.users()) {
    if (auto *store = dyn_cast<StoreInst>(user)) {
      region.captures[offset / layout.getPointerSize()] = store;
    } else if (auto *element = dyn_cast<GetElementPtrInst>(user)) {
      APInt further(layout.getPointerSizeInBits(), 0);
      element->accumulateConstantOffset(layout, further);
      findCaptures(*element, offset + further.getSExtValue(), region);
    }
  }
}

Region describeRegion(CallInst &call) {
  Region region{.call = &call, .outlined = cast<Function>(call.getArgOperand(5))};
  region.captures.resize(region.outlined->arg_size() - Region::firstCapturedParameter);
  findCaptures(*call.getArgOperand(7), 0, region);
  return region;
}

/// With full debug information, Clang puts a kernel's code into a function of its own.
Function *kernelAround(Instruction &instruction) {
  Function *function = instruction.getFunction();
  return function->hasKernelCallingConv() ? function
                                          : cast<CallInst>(function->user_back())->getFunction();
}

/// Whether the program itself may call `function` through a pointer.
bool isIndirectTarget(const Function &function) {
  return any_of(function.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    StringRef callee = calleeName(*use.getUser());
    return !call || !(call->isCallee(&use) || callee.starts_with("__kmpc_") ||
                      callee.starts_with("__opencuda_"));
  });
}

bool isUniform(Value *value) {
  if (isa<Constant, Argument>(value))
    return true;
  return isa<CastInst, BinaryOperator, CmpInst>(value) &&
         all_of(cast<Instruction>(value)->operand_values(), isUniform);
}

} // namespace

bool Region::hasUniformWidth() const { return isUniform(condition()) && isUniform(threads()); }

GlobalVariable &Kernel::environment() const {
  return *cast<GlobalVariable>(start->getArgOperand(0)->stripPointerCasts());
}

int64_t Kernel::get(Setting setting) const {
  Constant *configuration = environment().getInitializer()->getAggregateElement(0U);
  return cast<ConstantInt>(configuration->getAggregateElement(unsigned(setting)))->getSExtValue();
}

void Kernel::set(Setting setting, int64_t value) const {
  Constant *whole = environment().getInitializer();
  unsigned path[] = {0, unsigned(setting)};
  Type *type = ExtractValueInst::getIndexedType(whole->getType(), path);
  environment().setInitializer(
      ConstantFoldInsertValueInstruction(whole, ConstantInt::getSigned(type, value), path));
}

bool Kernel::isSpmdForClang() const {
  return get(Setting::ExecutionMode) == omp::OMP_TGT_EXEC_MODE_SPMD;
}

BasicBlock &Kernel::regionCode() const {
  return *start->getParent()->getTerminator()->getSuccessor(0);
}

std::vector<CallInst *> Kernel::teamCallsOf(StringRef name) const {
  std::vector<CallInst *> calls = callsOf(*function->getParent(), name);
  erase_if(calls, [this](CallInst *call) { return !teamCode.contains(call->getFunction()); });
  return calls;
}

/// A function that is handed to the runtime counts as called, unless it is a parallel region.
void RegionGraph::noteCalls(Function &function) {
  Functions &callees = callees_[&function];
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || calleeName(*call) == parallelEntry)
      continue;
    for (Function *target : targetsOf(*call)) {
      callees.insert(target);
      callers_[target].push_back(call);
    }
    for (Value *argument : call->args())
      if (auto *handed = dyn_cast<Function>(argument))
        callees.insert(handed);
  }
}

RegionGraph::RegionGraph(Module &module) : module(module) {
  for (Function &function : tracked(module))
    if (isIndirectTarget(function))
      indirectTargets_.push_back(&function);
  for (Function &function : tracked(module))
    noteCalls(function);

  for (CallInst *call : callsOf(module, parallelEntry))
    for (StoreInst *store : regions.emplace_back(describeRegion(*call)).captures)
      capturing_[store] = &regions.back();

  for (CallInst *call : callsOf(module, "__kmpc_target_init")) {
    Kernel &kernel = kernels.emplace_back(Kernel{.function = kernelAround(*call), .start = call});
    kernel.teamCode = reachableFrom(kernel.function);
    for (Region &region : regions)
      if (kernel.teamCode.contains(region.call->getFunction()))
        kernel.regions.push_back(&region);
  }
}

Functions RegionGraph::reachableFrom(ArrayRef<Function *> roots) const {
  Functions reached(roots.begin(), roots.end());
  for (size_t next = 0; next < reached.size(); ++next)
    reached.set_union(callees_.at(reached[next]));
  return reached;
}

bool RegionGraph::isRecursive(Function &function) const {
  return reachableFrom(callees_.at(&function).getArrayRef()).contains(&function);
}

SmallVector<Function *> RegionGraph::targetsOf(const CallInst &call) const {
  if (auto *callee = dyn_cast<Function>(call.getCalledOperand()))
    return {callee};
  return to_vector(make_filter_range(indirectTargets_, [&](const Function *target) {
    return call.isIndirectCall() && target->getFunctionType() == call.getFunctionType();
  }));
}

std::vector<CallInst *> RegionGraph::callersOf(const Function &function) const {
  return callers_.lookup(&function);
}

Functions RegionGraph::leaderCode() const {
  Functions code;
  for (const Kernel &kernel : kernels)
    if (kernel.mode == Mode::Generic)
      code.set_union(kernel.teamCode);
  return code;
}

Functions RegionGraph::concurrentCode() const {
  Functions roots;
  for (Function &function : tracked(module))
    if (function.hasKernelCallingConv())
      roots.insert(&function);
  for (const Kernel &kernel : kernels)
    if (kernel.mode != Mode::Spmd)
      roots.remove(kernel.function);
  for (const Region &region : regions)
    roots.insert(region.outlined);
  return reachableFrom(roots.getArrayRef());
}

const Region *RegionGraph::regionCapturing(const StoreInst &store) const {
  return capturing_.lookup(&store);
}

std::vector<CallInst *> callsOf(const Module &module, StringRef name) {
  std::vector<CallInst *> calls;
  if (Function *function = module.getFunction(name))
    for (Use &use : function->uses())
      if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
        calls.push_back(call);
  // Uses are listed newest first.
  std::ranges::reverse(calls);
  return calls;
}

StringRef calleeName(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && isa<Function>(call->getCalledOperand()) ? call->getCalledOperand()->getName() : "";
}

CallInst *callRuntime(IRBuilderBase &builder, StringRef name, Type *result,
                      ArrayRef<Value *> arguments) {
  SmallVector<Type *> parameters;
  for (Value *argument : arguments)
    parameters.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(result, parameters, false)), arguments);
}

AllocaInst *reserveInFrame(Function &function, uint64_t bytes, Align alignment) {
  return new AllocaInst(ArrayType::get(Type::getInt8Ty(function.getContext()), bytes), 0, nullptr,
                        alignment, "", function.getEntryBlock().begin());
}

Value *bytesOf(AllocaInst &variable, IRBuilderBase &builder) {
  return builder.CreateMul(
      builder.CreateZExt(variable.getArraySize(), builder.getInt64Ty()),
      builder.getInt64(variable.getDataLayout().getTypeAllocSize(variable.getAllocatedType())));
}

Constant *reserveInSharedMemory(Module &module, uint64_t bytes, Align alignment,
                                const Twine &name) {
  // The back end may widen a read as far as the alignment allows.
  bytes = alignTo(std::max<uint64_t>(bytes, 1), alignment);
  Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto *variable =
      new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                         name, nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
  variable->setAlignment(alignment);
  return ConstantExpr::getAddrSpaceCast(variable, PointerType::getUnqual(module.getContext()));
}

} // namespace opencuda::codegen::openmp
