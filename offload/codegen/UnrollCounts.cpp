#include "offload/codegen/Tuning.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

constexpr size_t mostInstructions = size_t{16} * 1024;

/// What the loop's pragma still asks for, or 0.
unsigned wantedCount(const Loop &loop) {
  const int count = getIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  size_t instructions = 0;
  for (const BasicBlock *block : loop.blocks())
    instructions += block->size();
  return count > 1 && count * instructions <= mostInstructions && loop.isSafeToClone() ? count : 0;
}

void unroll(Loop &loop, unsigned count, LoopInfo &loops, DominatorTree &dominators) {
  Function &function = *loop.getHeader()->getParent();
  const TargetLibraryInfoImpl knownLibrary(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(knownLibrary);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  const TargetTransformInfo target(function.getDataLayout());
  OptimizationRemarkEmitter remarks(&function);

  loop.setLoopAlreadyUnrolled();
  simplifyLoop(&loop, &dominators, &loops, &evolution, &assumptions, nullptr,
               /*PreserveLCSSA=*/false);
  formLCSSARecursively(*loop.getOutermostLoop(), dominators, &loops, &evolution);
  UnrollLoopOptions options = {};
  options.Count = count;
  options.Force = true;
  UnrollLoop(&loop, options, &loops, &evolution, &dominators, &assumptions, &target, &remarks,
             /*PreserveLCSSA=*/true);
}

/// Inner loops first, and one at a time, since each changes the loops around it.
bool unrollOne(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  const auto outerFirst = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outerFirst))
    if (const unsigned count = wantedCount(*loop)) {
      unroll(*loop, count, loops, dominators);
      return true;
    }
  return false;
}

} // namespace

void meetUnrollCounts(Module &module) {
  for (Function &function : module)
    while (!function.isDeclaration() && !function.hasOptNone() && unrollOne(function)) {
    }
}

} // namespace opencuda::codegen
