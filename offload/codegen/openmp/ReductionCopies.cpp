// The private copies of a reduction that is combined in place may be large, and then come from the
// heap. A region that is free to choose gets no more threads than the heap has room for.
#include "offload/codegen/openmp/RegionGraph.h"

#include <llvm/Analysis/ValueTracking.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

constexpr StringLiteral expectCopiesEntry = "__opencuda_omp_expect_copies";
constexpr StringLiteral overThreads = "__opencuda_omp_combine_threads";
constexpr StringLiteral overTeams = "__opencuda_omp_combine_teams";

AllocaInst *copyIn(const CallInst &combination) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(combination.getArgOperand(1)));
}

void expectCopies(AllocaInst &copy, Instruction &before) {
  IRBuilder<> builder(&before);
  callRuntime(builder, expectCopiesEntry, builder.getVoidTy(), bytesOf(copy, builder));
}

} // namespace

bool isReductionCopy(const AllocaInst &variable) {
  for (StringRef entry : {overThreads, overTeams, taskCopyEntry})
    for (CallInst *call : callsOf(*variable.getModule(), entry))
      if (copyIn(*call) == &variable)
        return true;
  return false;
}

void limitThreadsToCopies(const RegionGraph &program) {
  // Only the region itself works out a variable length, but the team's own copy is as long.
  for (CallInst *call : callsOf(program.module, overTeams))
    if (AllocaInst *copy = copyIn(*call))
      expectCopies(*copy, *copy->getNextNode());
  for (CallInst *call : callsOf(program.module, overThreads))
    for (const Region &region : program.regions)
      if (AllocaInst *copy = copyIn(*call);
          copy && copy->isStaticAlloca() && region.outlined == call->getFunction())
        expectCopies(*copy, *region.call);
}

} // namespace opencuda::codegen::openmp
