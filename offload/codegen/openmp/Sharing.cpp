// Decides where each local variable lives. One thread cannot read another's stack, so a variable
// that others may use moves to shared memory, or to the runtime's stack or heap.
#include "offload/codegen/openmp/PointerUses.h"

#include "offload/abi/Device.h"
#include "offload/codegen/Passes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <optional>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// A block may declare 48 KiB. The rest is for the runtime's state and the regions' arguments.
constexpr uint64_t sharedBytesPerKernel = 40 * 1024;
/// The driver reserves a kernel's frame for every thread that the GPU can hold, which is a waste
/// where one thread of each team needs it.
constexpr uint64_t largestInSerialFrame = 64 * 1024;
/// The stack has 1 KiB for all arrays of variable length, but a frame may have any fixed size. So
/// each such array gets this much in the frame, and goes to the heap if it is larger.
constexpr uint64_t variableBytesInFrame = 1024;
/// What the runtime's allocations guarantee.
constexpr Align runtimeAlignment = Align::Constant<16>();

enum class Home { Frame, FrameIfSmall, SharedMemory, Runtime };

/// The GPU updates a byte atomically through the whole word around it.
Align sharedAlignment(const AllocaInst &variable) {
  return std::max(variable.getAlign(), Align(sizeof(uint32_t)));
}

/// Empty for a variable-length array.
std::optional<uint64_t> fixedBytes(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout());
}

uint64_t declaredSharedBytes(const Module &module) {
  uint64_t bytes = 0;
  for (const GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
      bytes += module.getDataLayout().getTypeAllocSize(variable.getValueType());
  return bytes;
}

class Planner {
public:
  explicit Planner(const RegionGraph &program)
      : program_(program), leaderCode_(program.leaderCode()),
        concurrentCode_(program.concurrentCode()),
        sharedBytes_(program.kernels.size(), declaredSharedBytes(program.module)) {}

  bool isConcurrent(Function &function) const { return concurrentCode_.contains(&function); }

  Home chooseHome(AllocaInst &variable) {
    Function &function = *variable.getFunction();
    std::optional<uint64_t> bytes = fixedBytes(variable);
    if (!isUsedByOthers(variable)) {
      // With recursion, the frames too must fit on the stack.
      if (!bytes)
        return program_.isRecursive(function) ? Home::Runtime : Home::FrameIfSmall;
      return bytes > largestInSerialFrame && (!isConcurrent(function) || isReductionCopy(variable))
                 ? Home::Runtime
                 : Home::Frame;
    }
    // One place will do only if one call of the function is in progress at a time.
    bool isSingle = !isConcurrent(function) && !program_.isRecursive(function);
    return isSingle && bytes &&
                   claimSharedMemory(function, alignTo(*bytes, sharedAlignment(variable)))
               ? Home::SharedMemory
               : Home::Runtime;
  }

private:
  bool isUsedByOthers(AllocaInst &variable) const {
    bool leads = leaderCode_.contains(variable.getFunction());
    if (!leads && !isConcurrent(*variable.getFunction()))
      return false;
    PointerUses uses = findUses(program_, {&variable});
    return uses.escapes || uses.isBroadcast ||
           (leads && (uses.entersTask || !uses.captures.empty()));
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

  const RegionGraph &program_;
  Functions leaderCode_;
  Functions concurrentCode_;
  std::vector<uint64_t> sharedBytes_;
};

/// Where the variable's life ends: at each return, and for an array of variable length where the
/// stack is cut back to a mark from before it.
std::vector<Instruction *> findEnds(AllocaInst &variable) {
  DominatorTree dominators(*variable.getFunction());
  std::vector<Instruction *> ends;
  for (Instruction &instruction : instructions(*variable.getFunction())) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (isa<ReturnInst>(instruction) ||
        (call && call->getIntrinsicID() == Intrinsic::stackrestore &&
         dominators.dominates(call->getArgOperand(0), &variable)))
      ends.push_back(&instruction);
  }
  return ends;
}

/// In a kernel's own function, only the threads that run the region's code have the variable.
Instruction *findBeginning(const RegionGraph &program, AllocaInst &variable) {
  for (const Kernel &kernel : program.kernels)
    if (kernel.start->getParent() == variable.getParent())
      return &kernel.regionCode().front();
  return &variable;
}

Value *reserveInRuntime(const RegionGraph &program, AllocaInst &variable, Home home) {
  // Holds the memory while there is any, since an end may be reached without it.
  Function &function = *variable.getFunction();
  AllocaInst *held = reserveInFrame(function, sizeof(uint64_t), Align(sizeof(uint64_t)));
  IRBuilder<> builder(held->getNextNode());
  Value *nothing = ConstantPointerNull::get(builder.getPtrTy());
  builder.CreateStore(nothing, held);
  for (Instruction *end : findEnds(variable)) {
    builder.SetInsertPoint(end);
    callRuntime(builder, "__opencuda_omp_free_local", builder.getVoidTy(),
                builder.CreateLoad(builder.getPtrTy(), held));
    builder.CreateStore(nothing, held);
  }

  builder.SetInsertPoint(findBeginning(program, variable));
  Value *bytes = bytesOf(variable, builder);
  uint64_t slack = variable.getAlign() > runtimeAlignment ? variable.getAlign().value() - 1 : 0;
  bool isRationed = !fixedBytes(variable) || isReductionCopy(variable);
  Value *room = home == Home::FrameIfSmall
                    ? reserveInFrame(function, variableBytesInFrame + device::localHeaderBytes,
                                     runtimeAlignment)
                    : nothing;
  Value *memory =
      callRuntime(builder, "__opencuda_omp_allocate_local", builder.getPtrTy(),
                  {builder.CreateAdd(bytes, builder.getInt64(slack)),
                   builder.CreateLoad(builder.getPtrTy(), held), builder.getInt32(isRationed), room,
                   builder.getInt64(room == nothing ? 0 : variableBytesInFrame)});
  builder.CreateStore(memory, held);
  Value *address = builder.CreatePtrToInt(memory, builder.getInt64Ty());
  return builder.CreatePtrAdd(memory, builder.CreateAnd(builder.CreateNeg(address), slack));
}

void move(const RegionGraph &program, AllocaInst &variable, Home home) {
  for (User *user : make_early_inc_range(variable.users()))
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(user))
      marker->eraseFromParent();
  variable.replaceAllUsesWith(
      home == Home::SharedMemory
          ? reserveInSharedMemory(*variable.getModule(),
                                  alignTo(*fixedBytes(variable), sharedAlignment(variable)),
                                  sharedAlignment(variable), "team_variable")
          : reserveInRuntime(program, variable, home));
  variable.eraseFromParent();
}

/// Nothing of variable size is left on the stack, once every variable has its place.
void dropStackMarks(Module &module) {
  for (Intrinsic::ID id : {Intrinsic::stackrestore, Intrinsic::stacksave})
    for (Function &function : module)
      if (function.getIntrinsicID() == id)
        for (User *call : make_early_inc_range(function.users()))
          if (call->use_empty())
            cast<Instruction>(call)->eraseFromParent();
}

/// Clang copies a kernel's parameters into their variables before it sends the waiting threads
/// away. Once a variable is shared, a late thread's copy would undo what thread 0 has done to it.
void sinkParameterCopies(const Kernel &kernel) {
  BasicBlock::iterator place = kernel.regionCode().begin();
  BasicBlock &entry = *kernel.start->getParent();
  for (Instruction &instruction :
       make_early_inc_range(make_range(entry.begin(), kernel.start->getIterator())))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable ? !fixedBytes(*variable) : calleeName(instruction) != teamVariableEntry)
      instruction.moveBefore(place);
}

} // namespace

Functions placeLocalVariables(const RegionGraph &program) {
  for (const Kernel &kernel : program.kernels)
    sinkParameterCopies(kernel);

  Planner planner(program);
  std::vector<std::pair<AllocaInst *, Home>> moves;
  for (Function &function : tracked(program.module))
    for (Instruction &instruction : instructions(function))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction))
        if (Home home = planner.chooseHome(*variable); home != Home::Frame)
          moves.emplace_back(variable, home);
  Functions heapUsers;
  for (auto [variable, home] : moves) {
    if (home == Home::Runtime && planner.isConcurrent(*variable->getFunction()))
      heapUsers.insert(variable->getFunction());
    move(program, *variable, home);
  }
  dropStackMarks(program.module);
  return heapUsers;
}

} // namespace opencuda::codegen::openmp
