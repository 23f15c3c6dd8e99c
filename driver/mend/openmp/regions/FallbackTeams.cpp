// Clang: runs a target region that stays on the host as a plain call. Inside a parallel region, or
//   on a helper thread for `nowait`, its `for`, `single` and `barrier` bind to the caller's team,
//   so it does a part of its work or waits for ever. A `teams` without clauses finds the sizes that
//   an earlier one left in the thread, and libomp aborts.
// Right: the region's thread is a team of its own, and each `teams` sets its sizes.
// Test: tests/programs/openmp/host_fallback_team.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/HostCalls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// With -g, a region only calls a function that has its name and this suffix.
constexpr StringLiteral debugSuffix = "_debug__";

bool isRegion(const Function &function) {
  const StringRef name = function.getName();
  return name.starts_with("__omp_offloading_") && !name.contains('.') &&
         !name.ends_with(debugSuffix) && !function.isDeclaration();
}

CallBase *findCall(Function &caller, StringRef prefix) {
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && !isa<IntrinsicInst>(call) &&
        call->getCalledOperand()->getName().starts_with(prefix))
      return call;
  return nullptr;
}

void askForDefaultTeams(CallBase &fork) {
  HostCalls calls(fork);
  Value *unset = calls.builder.getInt32(0);
  calls.callForThread(omp::OMPRTL___kmpc_push_num_teams, {unset, unset});
}

/// A thread that is alone already keeps its nesting level.
void isolate(CallInst &region) {
  // The optimiser takes the size of the team to be the same throughout a function.
  region.setIsNoInline();
  HostCalls calls(region);
  Value *hasCompany = calls.builder.CreateICmpSGT(calls.call(omp::OMPRTL_omp_get_num_threads),
                                                  calls.builder.getInt32(1));
  calls.serializeIf(hasCompany, region, region);
}

void giveTeam(Function &region) {
  Function *described = region.getParent()->getFunction((region.getName() + debugSuffix).str());
  Function &body = described ? *described : region;
  if (CallBase *fork = findCall(body, "__kmpc_fork_teams")) {
    if (!findCall(body, "__kmpc_push_num_teams"))
      askForDefaultTeams(*fork);
    return;
  }
  // Only through a call can a region tell which team it is in.
  if (findCall(body, ""))
    for (User *user : region.users())
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &region)
        isolate(*call);
}

void giveRegionsTeams(Module &module) {
  if (module.getModuleFlag("openmp") && !module.getModuleFlag("openmp-device"))
    llvm::for_each(make_filter_range(module, isRegion), giveTeam);
}

} // namespace

extern const Mend fallbackTeams = {.finish = giveRegionsTeams};

} // namespace opencuda::mend
