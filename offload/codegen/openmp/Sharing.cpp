// Decides where each local variable lives. One thread cannot read another's stack, so a variable
// that others use must be in shared or global memory. Clang moves there every variable whose
// address is taken, and misses temporaries; with the whole program in view we can be exact.
#include "offload/codegen/openmp/PointerUses.h"

#include <llvm/IR/InstIterator.h>

#include <optional>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Half of what a block may declare, which leaves room for the runtime's and the program's own.
constexpr uint64_t sharedBytesPerKernel = 24 * 1024;
/// The driver reserves a kernel's frame for every thread that the GPU can hold.
constexpr uint64_t largestInFrame = 128 * 1024;
/// What Clang assumes of `__kmpc_alloc_shared`.
constexpr Align runtimeAlignment = Align::Constant<16>();

enum class Home { Frame, SharedMemory, Runtime };

struct Variable {
  Instruction *definition;
  /// Empty for a variable-length array.
  std::optional<uint64_t> bytes;
  Align alignment;
  Home home;

  explicit Variable(Instruction &instruction) : definition(&instruction) {
    if (auto *slot = dyn_cast<AllocaInst>(definition)) {
      bytes = slot->getAllocationSize(slot->getDataLayout());
      alignment = slot->getAlign();
      home = Home::Frame;
      return;
    }
    if (auto *size = dyn_cast<ConstantInt>(definition->getOperand(0)))
      bytes = size->getZExtValue();
    alignment = runtimeAlignment;
    home = Home::Runtime;
  }
};

class Planner {
public:
  explicit Planner(const Program &program)
      : program_(program), leaderCode_(program.leaderCode()),
        concurrentCode_(program.concurrentCode()), sharedBytes_(program.kernels.size()),
        hasBroadcasts_(program.module.getFunction("__kmpc_copyprivate") != nullptr) {}

  Home chooseHome(const Variable &variable) {
    if (!variable.bytes)
      return variable.home;
    if (!isUsedByOthers(variable))
      return *variable.bytes > largestInFrame ? variable.home : Home::Frame;
    // One place will do only if one call of the function is in progress at a time.
    Function &function = *variable.definition->getFunction();
    bool isSingle = !concurrentCode_.contains(&function) && !program_.isRecursive(function);
    return isSingle && claimSharedMemory(function, alignTo(*variable.bytes, variable.alignment))
               ? Home::SharedMemory
               : Home::Runtime;
  }

private:
  bool isUsedByOthers(const Variable &variable) const {
    Function *function = variable.definition->getFunction();
    bool leads = leaderCode_.contains(function);
    bool mayBePublished = variable.home == Home::Runtime && concurrentCode_.contains(function);
    if (!leads && !mayBePublished && !hasBroadcasts_)
      return false;
    PointerUses uses = findUses(program_, {variable.definition});
    return uses.isBroadcast || (mayBePublished && uses.escapes) ||
           (leads && (uses.escapes || uses.entersTask || !uses.captures.empty()));
  }

  bool claimSharedMemory(Function &function, uint64_t bytes) {
    std::vector<uint64_t *> totals;
    for (auto [kernel, total] : zip(program_.kernels, sharedBytes_))
      if (kernel.teamCode.contains(&function))
        totals.push_back(&total);
    if (any_of(totals, [&](uint64_t *total) { return *total + bytes > sharedBytesPerKernel; }))
      return false;
    for (uint64_t *total : totals)
      *total += bytes;
    return true;
  }

  const Program &program_;
  Functions leaderCode_;
  Functions concurrentCode_;
  std::vector<uint64_t> sharedBytes_;
  bool hasBroadcasts_;
};

Value *reserveInRuntime(Function &function, uint64_t bytes, Align alignment) {
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  uint64_t slack = alignment > runtimeAlignment ? alignment.value() - 1 : 0;
  Value *size = builder.getInt64(bytes + slack);
  Value *memory = callRuntime(builder, "__kmpc_alloc_shared", builder.getPtrTy(), size);
  Value *aligned = memory;
  if (slack) {
    Value *address = builder.CreatePtrToInt(memory, builder.getInt64Ty());
    aligned = builder.CreatePtrAdd(memory, builder.CreateAnd(builder.CreateNeg(address), slack));
  }
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(block.getTerminator());
      callRuntime(builder, "__kmpc_free_shared", builder.getVoidTy(), {memory, size});
    }
  return aligned;
}

void move(const Variable &variable, Home home) {
  Instruction &old = *variable.definition;
  for (User *user : make_early_inc_range(old.users()))
    if (auto *call = dyn_cast<CallInst>(user))
      if (call->isLifetimeStartOrEnd() || calleeName(*call) == "__kmpc_free_shared")
        call->eraseFromParent();

  Function &function = *old.getFunction();
  if (home == Home::Frame)
    old.replaceAllUsesWith(reserveInFrame(function, *variable.bytes, variable.alignment));
  else if (home == Home::Runtime)
    old.replaceAllUsesWith(reserveInRuntime(function, *variable.bytes, variable.alignment));
  else
    old.replaceAllUsesWith(reserveInSharedMemory(*function.getParent(), *variable.bytes,
                                                 variable.alignment, "team_variable"));
  old.eraseFromParent();
}

} // namespace

void placeLocalVariables(const Program &program) {
  Planner planner(program);
  std::vector<std::pair<Variable, Home>> moves;
  for (Function &function : program.module)
    for (Instruction &instruction : instructions(function))
      if (isLocalVariable(instruction)) {
        Variable variable(instruction);
        if (Home home = planner.chooseHome(variable); home != variable.home)
          moves.emplace_back(variable, home);
      }
  for (auto &[variable, home] : moves)
    move(variable, home);
}

} // namespace opencuda::codegen::openmp
