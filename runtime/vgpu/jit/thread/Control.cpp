// Branches, calls, and the points where a thread waits for others.
#include "runtime/vgpu/jit/thread/ThreadMachine.h"

namespace opencuda::vgpu::jit {
namespace {

/// Enough for a vector of eight 128-bit registers.
constexpr unsigned registerParameterBytes = 128;

/// Longer turns overflow the caches' sets, and shorter ones spend their time switching.
constexpr unsigned accessesPerTurn = 16;

/// The type that a constant takes as the argument at `position`.
ptx::Type literalType(const CallOperands &call, unsigned position) {
  const ptx::Function *callee = call.callee->function;
  if (!callee)
    return call.arguments[position].kind == ptx::OperandKind::Float32 ? ptx::b32 : ptx::b64;
  const ptx::Operand &formal = callee->parameters[position];
  if (formal.kind == ptx::OperandKind::Register)
    return callee->registers[formal.index];
  return formal.variable && formal.variable->bytes <= 4 ? ptx::b32 : ptx::b64;
}

} // namespace

llvm::BasicBlock *ThreadMachine::blockOf(const ptx::Operand &label) {
  if (label.kind != ptx::OperandKind::Label) {
    refuse("its target is not a label");
    return newBlock();
  }
  llvm::BasicBlock *&block = labels_[label.index];
  if (!block)
    block = newBlock();
  return block;
}

void ThreadMachine::continueAt(llvm::BasicBlock *next) {
  // New blocks go to the end, so this keeps the order of the source.
  if (next != &target_.back())
    next->moveAfter(&target_.back());
  ir_.CreateBr(next);
  ir_.SetInsertPoint(next);
}

void ThreadMachine::when(Value *condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock *then = newBlock();
  llvm::BasicBlock *after = newBlock();
  llvm::BranchInst *choice = ir_.CreateCondBr(condition, then, after);
  ir_.SetInsertPoint(then);
  body();
  // Most guards are on a branch, which needs no block of its own.
  if (auto *jump = llvm::dyn_cast_or_null<llvm::BranchInst>(then->getTerminator());
      jump && jump == &then->front() && jump->isUnconditional())
    choice->setSuccessor(0, jump->getSuccessor(0));
  continueAt(after);
}

void ThreadMachine::countTowardTurn(unsigned accesses) {
  Value *count =
      ir_.CreateAdd(ir_.CreateLoad(ir_.getInt32Ty(), turnAccesses_), ir_.getInt32(accesses));
  ir_.CreateStore(count, turnAccesses_);
  when(ir_.CreateICmpUGE(count, ir_.getInt32(accessesPerTurn)), [&] {
    callService(kernel_.services.yield, {ir_.getInt64(0)});
    ir_.CreateStore(ir_.getInt32(0), turnAccesses_);
  });
}

void ThreadMachine::branch(const ptx::Operand &label) {
  ir_.CreateBr(blockOf(label));
  startUnreachable();
}

void ThreadMachine::branchIndexed(Value *index, const ptx::Operand &list) {
  if (list.kind != ptx::OperandKind::Label)
    return refuse("it needs a .branchtargets list");
  llvm::SwitchInst *choice = ir_.CreateSwitch(index, newBlock());
  for (const ptx::Operand &target : source_.labels[list.index].targets)
    choice->addCase(ir_.getInt32(choice->getNumCases()), blockOf(target));
  ir_.SetInsertPoint(choice->getDefaultDest());
  kernel_.stop(ir_, Stop::BadBranchIndex, line());
  startUnreachable();
}

/// Where a result or an argument travels. `type` is that of a constant.
Value *ThreadMachine::parameterPointer(const ptx::Operand &operand, ptx::Type type) {
  if (operand.variable && operand.variable->space == ptx::Space::Param)
    return privateStorage(*operand.variable);
  Value *pointer = frameSlot(registerParameterBytes, 16);
  if (const std::optional<std::uint64_t> literal = ptx::literalBits(operand, type))
    ir_.CreateStore(ir_.getInt64(*literal), pointer);
  else if (operand.kind == ptx::OperandKind::Register ||
           (operand.kind == ptx::OperandKind::Vector && operand.elements.size() <= 8))
    spill(operand, pointer);
  else if (operand.kind != ptx::OperandKind::Sink)
    refuse("an argument is not a parameter, a register or a constant");
  return pointer;
}

void ThreadMachine::call(const CallOperands &operands, Value *target) {
  const ptx::Function *callee = operands.callee->function;
  Value *code = callee ? kernel_.codeOf(*callee)
                       : ir_.CreateCall(kernel_.resolver(), {thread(), target, line()});
  if (!code)
    return refuse("the function '" + std::string(callee->name) + "' is not defined");
  if (callee && (callee->results.size() != operands.results.size() ||
                 callee->parameters.size() != operands.arguments.size()))
    return refuse("its operands do not match '" + std::string(callee->name) + "'");

  Values arguments = {thread()};
  for (const ptx::Operand &result : operands.results)
    arguments.push_back(parameterPointer(result, ptx::b64));
  for (unsigned i = 0; i < operands.arguments.size(); ++i)
    arguments.push_back(parameterPointer(operands.arguments[i], literalType(operands, i)));
  ir_.CreateCall(kernel_.typeWithPointers(arguments.size() - 1), code, arguments);
  for (unsigned i = 0; i < operands.results.size(); ++i)
    reload(operands.results[i], arguments[1 + i]);
}

void ThreadMachine::returnToCaller() {
  for (unsigned i = 0; i < source_.results.size(); ++i)
    spill(source_.results[i], target_.getArg(1 + i));
  ir_.CreateRetVoid();
  startUnreachable();
}

void ThreadMachine::exitThread() {
  if (source_.kernel)
    return returnToCaller();
  callService(kernel_.services.exit, {});
  ir_.CreateUnreachable();
  startUnreachable();
}

void ThreadMachine::stop(Stop why) {
  kernel_.stop(ir_, why, line());
  startUnreachable();
}

Value *ThreadMachine::barrierSync(Value *id, Value *count, Value *vote) {
  return callService(kernel_.services.barrierSync, {id, count, vote, line()});
}

void ThreadMachine::barrierArrive(Value *id, Value *count) {
  callService(kernel_.services.barrierArrive, {id, count, line()});
}

Value *ThreadMachine::activeMask() { return callService(kernel_.services.activeMask, {line()}); }

Values ThreadMachine::collective(Collective collective, std::uint32_t config, Value *mask,
                                 llvm::ArrayRef<Value *> inputs, unsigned outputs) {
  if (!exchange_)
    exchange_ = frameSlot(4 * maxCollectiveWords, 4);
  for (unsigned i = 0; i < inputs.size(); ++i)
    ir_.CreateStore(inputs[i], offsetBy(exchange_, 4 * i));
  Value *function = KernelBuilder::hostPointer(ir_, reinterpret_cast<void *>(collective));
  callService(kernel_.services.collective,
              {mask, function, ir_.getInt32(config), exchange_, line()});
  Values results;
  for (unsigned i = 0; i < outputs; ++i)
    results.push_back(ir_.CreateLoad(ir_.getInt32Ty(), offsetBy(exchange_, 4 * i)));
  return results;
}

} // namespace opencuda::vgpu::jit
