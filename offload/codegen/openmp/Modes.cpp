// Chooses each kernel's mode.
//
// Clang proposes SPMD mode from the directives alone. Every thread then has its own copy of what
// OpenMP says the team shares, which is right only if the parallel region cannot tell. The same
// code is always right in generic mode.
#include "offload/codegen/openmp/PointerUses.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

using Blocks = SmallPtrSet<const BasicBlock *, 8>;

/// Where thread 0 alone adds a region's result to the original variables of a reduction.
Blocks findReductionEndings(const Module &module) {
  Blocks endings;
  for (CallInst *call : callsOf(module, "__kmpc_nvptx_parallel_reduce_nowait_v2")) {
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

/// Empty where nothing stands in the way of SPMD mode.
StringRef obstacleToSpmd(const RegionGraph &program, const Kernel &kernel, const Blocks &endings) {
  if (!kernel.isSpmdForClang() || kernel.regions.size() > 1 || hasLoneDistribute(kernel))
    return "one thread of each team must run the code outside 'parallel'; combine the "
           "directives, as in 'target teams distribute parallel for', to avoid this";
  if (changesTeamVariable(program, kernel, endings))
    return "the parallel region may write to a variable of which each team has one copy (one that "
           "is private, firstprivate, lastprivate or a reduction on 'target' or 'teams')";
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
