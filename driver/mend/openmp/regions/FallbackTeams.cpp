// Clang: runs a target region that stays on the host as a plain call. Inside a parallel region, or
//   on a helper thread for `nowait`, its `for`, `single` and `barrier` bind to the caller's team,
//   so it does a part of its work or waits for ever. A `teams` without clauses finds the sizes that
//   an earlier one left in the thread, and libomp aborts. What it sets through omp_set_num_threads
//   and its kin stays set for the caller.
// Right: the region's thread is a team of its own, and each `teams` sets its sizes. Its settings
//   end with it.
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

/// The routine that a program may call, and those that save and restore what it changes.
struct Setting {
  StringRef changer, getter, setter;
};

constexpr Setting settings[] = {
    {"omp_set_num_threads", "omp_get_max_threads", "omp_set_num_threads"},
    {"omp_set_dynamic", "omp_get_dynamic", "omp_set_dynamic"},
    {"omp_set_max_active_levels", "omp_get_max_active_levels", "omp_set_max_active_levels"},
    {"omp_set_nested", "omp_get_max_active_levels", "omp_set_max_active_levels"}};

/// It covers those that the region's own code changes.
void restoreSettings(CallInst &region, Function &body) {
  Module &module = *region.getModule();
  IRBuilder<> before(&region), after(region.getNextNode());
  Type *number = before.getInt32Ty(), *address = before.getPtrTy(), *nothing = before.getVoidTy();
  for (const auto &[changer, getter, setter] : settings)
    if (findCall(body, changer))
      after.CreateCall(module.getOrInsertFunction(setter, nothing, number),
                       before.CreateCall(module.getOrInsertFunction(getter, number)));
  if (!findCall(body, "omp_set_schedule"))
    return;
  IRBuilder<> entry(&region.getFunction()->getEntryBlock().front());
  Value *kind = entry.CreateAlloca(number), *chunk = entry.CreateAlloca(number);
  before.CreateCall(module.getOrInsertFunction("omp_get_schedule", nothing, address, address),
                    {kind, chunk});
  after.CreateCall(module.getOrInsertFunction("omp_set_schedule", nothing, number, number),
                   {after.CreateLoad(number, kind), after.CreateLoad(number, chunk)});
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
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &region) {
        restoreSettings(*call, body);
        isolate(*call);
      }
}

void giveRegionsTeams(Module &module) {
  if (module.getModuleFlag("openmp") && !module.getModuleFlag("openmp-device"))
    llvm::for_each(make_filter_range(module, isRegion), giveTeam);
}

} // namespace

extern const Mend fallbackTeams = {.finish = giveRegionsTeams};

} // namespace opencuda::mend
