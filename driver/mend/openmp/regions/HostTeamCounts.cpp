// Clang: asks libomp for at most as many teams as `num_teams` says, and libomp then forms no more
//   than the host has cores.
// Right: since OpenMP 5.1 the number is also the lower bound.
// Test: tests/programs/openmp/host_team_counts.c
#include "driver/mend/Mend.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// Each team is a thread of the host, and a region that was written for a GPU may ask for millions.
/// Above these numbers libomp still forms fewer teams, and warns. The larger one is for a file that
/// may share out work by the teams' numbers.
constexpr int mostTeams = 64;
constexpr int mostNumberedTeams = 1024;

void askForExactCount(CallInst &request, int limit) {
  // With no clause the number is 0, and libomp chooses.
  Value *teams = request.getArgOperand(2);
  if (const auto *constant = dyn_cast<Constant>(teams); constant && constant->isNullValue())
    return;
  IRBuilder<> builder(&request);
  Value *isModest = builder.CreateAnd(builder.CreateICmpSGT(teams, builder.getInt32(0)),
                                      builder.CreateICmpSLE(teams, builder.getInt32(limit)));
  Instruction *exact = nullptr, *capped = nullptr;
  SplitBlockAndInsertIfThenElse(isModest, request.getIterator(), &exact, &capped);
  request.moveBefore(capped->getIterator());
  builder.SetInsertPoint(exact);
  Type *number = builder.getInt32Ty();
  const FunctionCallee withBounds =
      request.getModule()->getOrInsertFunction("__kmpc_push_num_teams_51", builder.getVoidTy(),
                                               builder.getPtrTy(), number, number, number, number);
  builder.CreateCall(withBounds, {request.getArgOperand(0), request.getArgOperand(1), teams, teams,
                                  request.getArgOperand(3)});
}

void askForExactCounts(Module &module) {
  Function *upperBoundOnly = module.getFunction("__kmpc_push_num_teams");
  if (!upperBoundOnly || module.getModuleFlag("openmp-device"))
    return;
  const bool numbersTeams =
      module.getFunction("omp_get_team_num") || module.getFunction("omp_get_num_teams");
  for (User *user : upperBoundOnly->users())
    if (auto *request = dyn_cast<CallInst>(user); request && request->arg_size() == 4)
      askForExactCount(*request, numbersTeams ? mostNumberedTeams : mostTeams);
}

} // namespace

extern const Mend hostTeamCounts = {.finish = askForExactCounts};

} // namespace opencuda::mend
