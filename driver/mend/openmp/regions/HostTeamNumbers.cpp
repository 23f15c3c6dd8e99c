// Clang: runs an inactive parallel region in host teams through __kmpc_serialized_parallel, after
//   which libomp no longer finds the team's number or the number of teams.
// Right: they are the same throughout a team. Its initial thread tells runtime/openmp/HostTeams.cpp
//   when it starts and ends, and the threads of a parallel region take over what it knows.
// Test: tests/programs/openmp/host_fallback_team.c
#include "driver/mend/Mend.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// An object that has no target region can be linked without our runtime.
void callIfLinked(StringRef name, Instruction &place, ArrayRef<Value *> addresses = {}) {
  IRBuilder<> builder(&place);
  auto *type = FunctionType::get(builder.getVoidTy(),
                                 SmallVector<Type *>(addresses.size(), builder.getPtrTy()),
                                 /*isVarArg=*/false);
  auto *routine = cast<Function>(place.getModule()->getOrInsertFunction(name, type).getCallee());
  routine->setLinkage(GlobalValue::ExternalWeakLinkage);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(routine), &place, /*Unreachable=*/false));
  builder.CreateCall(routine, addresses);
}

void announceTeam(Function &teams) {
  SmallVector<Instruction *> exits;
  for (BasicBlock &block : teams)
    if (isa<ReturnInst>(block.getTerminator()))
      exits.push_back(block.getTerminator());
  for (Instruction *exit : exits)
    callIfLinked("__opencuda_omp_leave_team", *exit);
  callIfLinked("__opencuda_omp_enter_team", *teams.front().getFirstNonPHIOrDbgOrAlloca());
}

/// A function that takes the team's description after the parameters of `body`, and calls that.
Function *runningInTeam(Function &body) {
  SmallVector<Type *> types(body.getFunctionType()->params());
  types.push_back(PointerType::getUnqual(body.getContext()));
  Function *outer = Function::createWithDefaultAttr(
      FunctionType::get(body.getReturnType(), types, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, body.getAddressSpace(), body.getName() + ".in_team",
      body.getParent());
  SmallVector<Value *> arguments(make_pointer_range(outer->args()));
  Value *team = arguments.pop_back_val();
  IRBuilder<> builder(BasicBlock::Create(body.getContext(), "", outer));
  CallInst *call = builder.CreateCall(&body, arguments);
  Instruction *exit = builder.CreateRetVoid();
  callIfLinked("__opencuda_omp_join_team", *call, team);
  callIfLinked("__opencuda_omp_leave_team", *exit);
  return outer;
}

void passTeamOn(CallInst &fork) {
  IRBuilder<> builder(&fork), entry(&fork.getFunction()->front().front());
  Value *team = entry.CreateAlloca(entry.getInt32Ty(), entry.getInt32(2));
  SmallVector<Value *> arguments(fork.args());
  arguments[1] = builder.CreateAdd(arguments[1], builder.getInt32(1));
  arguments[2] = runningInTeam(*cast<Function>(arguments[2]));
  arguments.push_back(team);
  CallInst *longer = builder.CreateCall(fork.getCalledFunction(), arguments);
  fork.eraseFromParent();
  callIfLinked("__opencuda_omp_describe_team", *longer, team);
}

void announceTeams(Module &module) {
  Function *fork = module.getFunction("__kmpc_fork_teams");
  if (!fork || module.getModuleFlag("openmp-device"))
    return;
  for (User *call : fork->users())
    announceTeam(*cast<Function>(cast<CallBase>(call)->getArgOperand(2)));
  Function *parallel = module.getFunction("__kmpc_fork_call");
  if (!parallel || !module.getFunction("__kmpc_serialized_parallel"))
    return;
  for (User *user : to_vector(parallel->users()))
    if (auto *call = dyn_cast<CallInst>(user); call && isa<Function>(call->getArgOperand(2)))
      passTeamOn(*call);
}

} // namespace

extern const Mend hostTeamNumbers = {.finish = announceTeams};

} // namespace opencuda::mend
