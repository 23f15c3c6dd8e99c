#include "offload/codegen/openmp/PointerUses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// A lead of this depth stands for one of any depth, so that a search ends on a cyclic structure.
constexpr unsigned anyDepth = 4;
/// After this many steps, calls of one function are no longer told apart.
constexpr size_t mostExactSteps = 2000;

bool mayPointAtVariable(unsigned depth) { return depth == 0 || depth == anyDepth; }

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

bool containsType(const Type &type, function_ref<bool(const Type &)> isWanted) {
  return isWanted(type) ||
         any_of(type.subtypes(), [&](const Type *part) { return containsType(*part, isWanted); });
}

/// Whether an address that is stored in `holder` may be read back as a number: from a union, or
/// from bytes that were not declared as a pointer.
bool mayDisguiseAddress(const AllocaInst &holder) {
  const Type &type = *holder.getAllocatedType();
  return !containsType(type, [](const Type &part) { return part.isPointerTy(); }) ||
         containsType(type, [](const Type &part) {
           const auto *record = dyn_cast<StructType>(&part);
           return record && record->hasName() && record->getName().starts_with("union.");
         });
}

class Search {
public:
  Search(const RegionGraph &program, function_ref<bool(const Instruction &)> skip)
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
    if (followed_.emplace(&value, depth, path).second)
      pending_.emplace_back(&value, depth, path);
  }

  /// From here on, and in what was searched already, a loaded number may be the address.
  void followNumbers() {
    if (!std::exchange(followsNumbers_, true))
      pending_.assign(followed_.begin(), followed_.end());
  }

  bool mayLoadAddress(const Type &type) const {
    return mayHoldPointer(type) || (followsNumbers_ && type.getPrimitiveSizeInBits() >= 64);
  }

  /// Calls `action(call, path)` for each call that may have led to `function`.
  template <typename Action> void leave(Function &function, const CallPath &path, Action action) {
    if (!path.empty())
      return action(*path.back(), CallPath(path.begin(), path.end() - 1));
    std::vector<CallInst *> calls = program_.callersOf(function);
    // A function with no callers is a kernel, or is called by the runtime.
    uses_.escapes |= calls.empty();
    for (CallInst *call : calls)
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
      } else if (auto *holder = dyn_cast<AllocaInst>(&object)) {
        if (mayDisguiseAddress(*holder))
          followNumbers();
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
      storeAt(*store.getPointerOperand(), std::min(depth + 1, anyDepth), path);
    } else {
      uses_.escapes = true;
    }
  }

  void visitCopy(MemTransferInst &copy, Use &use, unsigned depth, const CallPath &path) {
    bool isSource = &use == &copy.getRawSourceUse();
    if (mayPointAtVariable(depth))
      (isSource ? uses_.isRead : uses_.isWritten) = true;
    if (isSource && depth > 0)
      storeAt(*copy.getRawDest(), depth, path);
  }

  /// What the program does not define is the runtime or a library, which keeps no other address.
  void visitLibraryCall(CallInst &call, unsigned depth, const CallPath &path) {
    StringRef name = calleeName(call);
    if (call.isLifetimeStartOrEnd())
      return;
    uses_.isBroadcast |= name == "__kmpc_copyprivate";
    uses_.entersTask |= name == "__opencuda_omp_make_task" || name == taskCopyEntry;
    uses_.isRead = true;
    uses_.isWritten |= name != "vprintf";
    if (mayHoldPointer(*call.getType()))
      follow(call, depth, path);
  }

  void enter(Function &callee, CallInst &call, unsigned index, unsigned depth, CallPath path) {
    if (index >= callee.arg_size()) {
      uses_.escapes = true;
    } else if (depth == 0 && call.isByValArgument(index)) {
      uses_.isRead = true;
    } else {
      if (is_contained(path, &call) || followed_.size() > mostExactSteps)
        path.clear();
      else
        path.push_back(&call);
      follow(*callee.getArg(index), depth, path);
    }
  }

  void visitCall(CallInst &call, Use &use, unsigned depth, const CallPath &path) {
    if (auto *copy = dyn_cast<MemTransferInst>(&call))
      return visitCopy(*copy, use, depth, path);
    if (call.isCallee(&use))
      return;
    for (Function *callee : program_.targetsOf(call))
      if (callee->isDeclaration())
        visitLibraryCall(call, depth, path);
      else
        enter(*callee, call, call.getArgOperandNo(&use), depth, path);
  }

  void visit(Use &use, unsigned depth, const CallPath &path) {
    auto &user = *cast<Instruction>(use.getUser());
    if (skip_ && skip_(user)) {
      uses_.hasSkippedUse = true;
      return;
    }
    switch (user.getOpcode()) {
    case Instruction::Load:
      uses_.isRead |= mayPointAtVariable(depth);
      if (depth > 0 && mayLoadAddress(*user.getType()))
        follow(user, depth == anyDepth ? depth : depth - 1, path);
      return;
    case Instruction::Store:
      if (use.getOperandNo() != StoreInst::getPointerOperandIndex())
        return visitStoredValue(cast<StoreInst>(user), depth, path);
      uses_.isWritten |= mayPointAtVariable(depth);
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

  const RegionGraph &program_;
  function_ref<bool(const Instruction &)> skip_;
  PointerUses uses_;
  bool followsNumbers_ = false;
  std::set<Step> followed_;
  std::set<Step> storedAt_;
  std::vector<Step> pending_;
};

} // namespace

PointerUses findUses(const RegionGraph &program, Lead start,
                     function_ref<bool(const Instruction &)> skip) {
  return Search(program, skip).run(start);
}

} // namespace opencuda::codegen::openmp
