// Chooses each kernel's mode.
//
// Clang proposes SPMD mode from the directives alone. Every thread then has its own copy of what
// OpenMP says the team shares, and runs the code that makes and destroys it, which is right only if
// the program cannot tell. The same code is always right in generic mode.
#include "offload/codegen/openmp/PointerUses.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

using Blocks = SmallPtrSet<const BasicBlock *, 8>;

/// Where thread 0 alone adds a result to the original variables of a reduction.
Blocks findReductionEndings(const Module &module) {
  std::vector<CallInst *> calls = callsOf(module, "__kmpc_nvptx_parallel_reduce_nowait_v2");
  append_range(calls, callsOf(module, "__kmpc_nvptx_teams_reduce_nowait_v2"));
  Blocks endings;
  for (CallInst *call : calls) {
    // Clang ends the block with `if (result == 1)`.
    auto *branch = dyn_cast<BranchInst>(call->getParent()->getTerminator());
    if (!branch || !branch->isConditional())
      continue;
    SmallVector<BasicBlock *> blocks;
    DominatorTree(*call->getFunction()).getDescendants(branch->getSuccessor(0), blocks);
    endings.insert_range(blocks);
  }
  return endings;
}

/// Copies do no harm if they are only read, or if they only take a reduction's result: thread 0,
/// whose copy gets it, is also the one that passes it on.
bool copiesMayDiffer(const RegionGraph &program, Lead parameter, const Blocks &endings) {
  PointerUses uses = findUses(program, parameter, [&](const Instruction &instruction) {
    return endings.contains(instruction.getParent());
  });
  return uses.isWritten || uses.escapes || uses.entersTask || (uses.isRead && uses.hasSkippedUse);
}

bool changesTeamVariable(const RegionGraph &program, const Kernel &kernel, const Blocks &endings) {
  const Region &region = *kernel.regions.front();
  for (Function *function : kernel.teamCode)
    for (Instruction &instruction : instructions(*function))
      if (isa<AllocaInst>(instruction))
        for (Lead capture : findUses(program, {&instruction}).captures)
          if (cast<Argument>(capture.value)->getParent() == region.outlined &&
              copiesMayDiffer(program, capture, endings))
            return true;
  return false;
}

/// Looks for an effect that the code outside the parallel region would have once for each thread.
class EffectSearch {
public:
  EffectSearch(const RegionGraph &program, const Blocks &endings)
      : program_(program), endings_(endings) {}

  /// `locals` are the parameters that point at the thread's own variables.
  bool hasEffect(Function &function, const SmallPtrSetImpl<const Value *> &locals) {
    if (!active_.insert(&function).second)
      return true;
    bool found = any_of(instructions(function), [&](Instruction &instruction) {
      return instruction.mayWriteToMemory() && !endings_.contains(instruction.getParent()) &&
             hasEffect(instruction, locals);
    });
    active_.erase(&function);
    return found;
  }

private:
  static bool isLocal(const Value *address, const SmallPtrSetImpl<const Value *> &locals) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects, nullptr, 0);
    return all_of(
        objects, [&](const Value *each) { return isa<AllocaInst>(each) || locals.contains(each); });
  }

  static bool isHarmless(const Function &declaration) {
    return declaration.isIntrinsic() || declaration.doesNotReturn() ||
           declaration.getName() == teamVariableEntry ||
           any_of(ArrayRef<StringRef>{"__kmpc_", "__nv_", "omp_get_", "omp_is_", "omp_in_"},
                  [&](StringRef prefix) { return declaration.getName().starts_with(prefix); });
  }

  bool hasEffect(Instruction &instruction, const SmallPtrSetImpl<const Value *> &locals) {
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      return !isLocal(store->getPointerOperand(), locals);
    if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
      return !isLocal(fill->getRawDest(), locals);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call)
      return !isa<LoadInst, FenceInst>(instruction);
    return call->isInlineAsm() || any_of(program_.targetsOf(*call), [&](Function *callee) {
             if (callee->isDeclaration())
               return !isHarmless(*callee);
             SmallPtrSet<const Value *, 8> handed;
             for (auto [argument, parameter] : zip(call->args(), callee->args()))
               if (parameter.getType()->isPointerTy() && isLocal(argument, locals))
                 handed.insert(&parameter);
             return hasEffect(*callee, handed);
           });
  }

  const RegionGraph &program_;
  const Blocks &endings_;
  SmallPtrSet<Function *, 8> active_;
};

/// Empty where nothing stands in the way of SPMD mode.
StringRef obstacleToSpmd(const RegionGraph &program, const Kernel &kernel, const Blocks &endings) {
  if (!kernel.isSpmdForClang() || kernel.regions.size() > 1 || hasLoneDistribute(kernel))
    return "one thread of each team must run the code outside 'parallel'; combine the "
           "directives, as in 'target teams distribute parallel for', to avoid this";
  if (changesTeamVariable(program, kernel, endings))
    return "the parallel region may write to a variable of which each team has one copy (one that "
           "is private, firstprivate, lastprivate or a reduction on 'target' or 'teams')";
  if (EffectSearch(program, endings).hasEffect(*kernel.function, SmallPtrSet<const Value *, 1>()))
    return "code outside 'parallel', such as a constructor, a destructor or the expression of a "
           "clause, has effects that must happen once for each team";
  return "";
}

} // namespace

void chooseModes(RegionGraph &program) {
  Blocks endings = findReductionEndings(program.module);
  for (Kernel &kernel : program.kernels) {
    workOn(*kernel.function);
    if (kernel.regions.empty()) {
      kernel.mode = Mode::Serial;
      kernel.reason = "it has no 'parallel' construct, so each team is one thread";
    } else if (StringRef obstacle = obstacleToSpmd(program, kernel, endings); !obstacle.empty()) {
      kernel.mode = Mode::Generic;
      kernel.reason = obstacle;
    } else {
      kernel.mode = Mode::Spmd;
      kernel.reason = "all threads can go straight into its parallel region";
    }
  }
}

} // namespace opencuda::codegen::openmp
