#include "offload/codegen/openmp/PointerUses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Beyond these the search gives up, and the address counts as escaped.
constexpr unsigned deepestLead = 4;
constexpr size_t mostSteps = 50'000;

/// The calls through which the search entered the current function, innermost last. It leaves by
/// the same way, or to every caller where there are none.
using CallPath = std::vector<CallInst *>;

bool isTaskMemory(const Value &object) {
  const auto *shareds = dyn_cast<LoadInst>(&object);
  return calleeName(shareds ? *getUnderlyingObject(shareds->getPointerOperand()) : object) ==
         "__opencuda_omp_make_task";
}

bool mayHoldPointer(const Type &type) {
  return type.isPtrOrPtrVectorTy() || type.isAggregateType();
}

class Search {
public:
  Search(const Program &program, function_ref<bool(const Instruction &)> skip)
      : program_(program), skip_(skip) {}

  PointerUses run(Lead start) {
    follow(*start.value, start.depth, {});
    while (!pending_.empty()) {
      auto [value, depth, path] = std::move(pending_.back());
      pending_.pop_back();
      for (Use &use : value->uses())
        visit(use, depth, path);
    }
    return std::move(uses_);
  }

private:
  using Step = std::tuple<Value *, unsigned, CallPath>;

  void follow(Value &value, unsigned depth, const CallPath &path) {
    if (depth > deepestLead || followed_.size() > mostSteps)
      uses_.escapes = true;
    else if (followed_.emplace(&value, depth, path).second)
      pending_.emplace_back(&value, depth, path);
  }

  /// Calls `action(call, path)` for each call that may have led to `function`.
  template <typename Action> void leave(Function &function, const CallPath &path, Action action) {
    if (!path.empty())
      return action(*path.back(), CallPath(path.begin(), path.end() - 1));
    uses_.escapes |= function.hasKernelCallingConv() || function.hasAddressTaken();
    for (CallInst *call : callsOf(*function.getParent(), function.getName()))
      action(*call, CallPath());
  }

  /// The memory at `address` now leads to the variable.
  void storeAt(Value &address, unsigned depth, const CallPath &path) {
    if (!storedAt_.emplace(&address, depth, path).second)
      return;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(&address, objects, nullptr, 0);
    for (const Value *found : objects) {
      auto &object = const_cast<Value &>(*found);
      if (auto *parameter = dyn_cast<Argument>(&object)) {
        follow(object, depth, path);
        leave(*parameter->getParent(), path, [&](CallInst &call, const CallPath &outer) {
          storeAt(*call.getArgOperand(parameter->getArgNo()), depth, outer);
        });
      } else if (isLocalVariable(object)) {
        follow(object, depth, path);
      } else {
        (isTaskMemory(object) ? uses_.entersTask : uses_.escapes) = true;
      }
    }
  }

  void visitStoredValue(StoreInst &store, unsigned depth, const CallPath &path) {
    if (const Region *region = program_.regionCapturing(store)) {
      auto index = find(region->captures, &store) - region->captures.begin();
      Argument &parameter = *region->outlined->getArg(Region::firstCapturedParameter + index);
      uses_.captures.push_back({&parameter, depth});
      follow(parameter, depth, {});
    } else if (mayHoldPointer(*store.getValueOperand()->getType())) {
      storeAt(*store.getPointerOperand(), depth + 1, path);
    } else {
      uses_.escapes = true;
    }
  }

  void visitCopy(MemTransferInst &copy, Use &use, unsigned depth, const CallPath &path) {
    bool isSource = &use == &copy.getRawSourceUse();
    if (depth == 0)
      (isSource ? uses_.isRead : uses_.isWritten) = true;
    else if (isSource)
      storeAt(*copy.getRawDest(), depth, path);
  }

  /// What the program does not define is the runtime or a library, which keeps no other address.
  void visitLibraryCall(CallInst &call, unsigned depth, const CallPath &path) {
    StringRef name = calleeName(call);
    if (call.isLifetimeStartOrEnd() || name == "__kmpc_free_shared")
      return;
    uses_.isBroadcast |= name == "__kmpc_copyprivate";
    uses_.entersTask |= name == "__opencuda_omp_make_task";
    uses_.isRead = true;
    uses_.isWritten |= name != "vprintf";
    if (mayHoldPointer(*call.getType()))
      follow(call, depth, path);
  }

  void visitCall(CallInst &call, Use &use, unsigned depth, const CallPath &path) {
    if (auto *copy = dyn_cast<MemTransferInst>(&call))
      return visitCopy(*copy, use, depth, path);
    if (call.isCallee(&use))
      return;
    Function *callee = call.getCalledFunction();
    unsigned index = call.getArgOperandNo(&use);
    if (callee && callee->isDeclaration())
      return visitLibraryCall(call, depth, path);
    if (!callee || index >= callee->arg_size()) {
      uses_.escapes = true;
    } else if (depth == 0 && call.isByValArgument(index)) {
      uses_.isRead = true;
    } else {
      CallPath inner = path;
      inner.push_back(&call);
      follow(*callee->getArg(index), depth, is_contained(path, &call) ? CallPath() : inner);
    }
  }

  void visit(Use &use, unsigned depth, const CallPath &path) {
    auto &user = *cast<Instruction>(use.getUser());
    if (skip_ && skip_(user)) {
      uses_.hasSkippedUse = true;
      return;
    }
    switch (user.getOpcode()) {
    case Instruction::Load:
      uses_.isRead |= depth == 0;
      if (depth > 0 && mayHoldPointer(*user.getType()))
        follow(user, depth - 1, path);
      return;
    case Instruction::Store:
      if (use.getOperandNo() != StoreInst::getPointerOperandIndex())
        return visitStoredValue(cast<StoreInst>(user), depth, path);
      uses_.isWritten |= depth == 0;
      return;
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
      (use.getOperandNo() == 0 ? uses_.isWritten : uses_.escapes) = true;
      return;
    case Instruction::Call:
      return visitCall(cast<CallInst>(user), use, depth, path);
    case Instruction::Ret:
      return leave(*user.getFunction(), path,
                   [&](CallInst &call, const CallPath &outer) { follow(call, depth, outer); });
    case Instruction::ICmp:
      return;
    case Instruction::Sub:
      // The distance between two addresses is not an address.
      if (isa<PtrToIntOperator>(user.getOperand(1)))
        return;
      [[fallthrough]];
    default:
      follow(user, depth, path);
    }
  }

  const Program &program_;
  function_ref<bool(const Instruction &)> skip_;
  PointerUses uses_;
  std::set<Step> followed_;
  std::set<Step> storedAt_;
  std::vector<Step> pending_;
};

} // namespace

PointerUses findUses(const Program &program, Lead start,
                     function_ref<bool(const Instruction &)> skip) {
  return Search(program, skip).run(start);
}

bool isLocalVariable(const Value &value) {
  return isa<AllocaInst>(value) || calleeName(value) == "__kmpc_alloc_shared";
}

} // namespace opencuda::codegen::openmp
