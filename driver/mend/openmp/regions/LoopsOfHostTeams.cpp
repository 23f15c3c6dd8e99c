// Clang: on the host, shares a `loop bind(parallel)` among the threads of the current team. In the
//   serial code of `teams`, libomp counts the threads that wait for a parallel region among those,
//   so most iterations are left out and the closing barrier never ends.
// Right: that code's thread is a team of its own (OpenMP 5.2, section 11.7.1). Each thread notes
//   the nesting level at which it runs such code, and a loop at that level gets a serial region.
// Test: tests/programs/openmp/host_fallback_team.c
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/HostCalls.h"
#include "driver/mend/openmp/hooks/Statements.h"
#include "driver/mend/openmp/regions/RuntimeCall.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

namespace {

using namespace llvm;

/// Calls of two functions of its own mark each loop until the module is finished.
thread_local unsigned loopCount;
std::string startMark(unsigned loop) { return "opencuda.loop.start." + std::to_string(loop); }
std::string endMark(unsigned loop) { return "opencuda.loop.end." + std::to_string(loop); }

/// One more than the level at which this thread runs the serial code of `teams`, or else 0.
Value *teamsLevel(IRBuilder<> &builder) {
  Module &module = *builder.GetInsertBlock()->getModule();
  GlobalVariable *level =
      module.getOrInsertGlobal("__opencuda_omp_teams_level", builder.getInt32Ty());
  level->setInitializer(builder.getInt32(0));
  level->setLinkage(GlobalValue::WeakAnyLinkage);
  level->setThreadLocal(true);
  return builder.CreateThreadLocalAddress(level);
}

Value *currentLevel(HostCalls &calls) {
  return calls.builder.CreateAdd(calls.call(omp::OMPRTL_omp_get_level), calls.builder.getInt32(1));
}

void noteLevelIn(Function &teams) {
  HostCalls calls(*teams.front().getFirstNonPHIOrDbgOrAlloca());
  IRBuilder<> &builder = calls.builder;
  Value *place = teamsLevel(builder);
  Value *outer = builder.CreateLoad(builder.getInt32Ty(), place);
  builder.CreateStore(currentLevel(calls), place);
  for (BasicBlock &block : teams)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
      IRBuilder<>(exit).CreateStore(outer, place);
}

void isolateLoop(Instruction &start, Instruction &end) {
  HostCalls calls(start);
  IRBuilder<> &builder = calls.builder;
  Value *level = currentLevel(calls);
  calls.serializeIf(
      builder.CreateICmpEQ(builder.CreateLoad(builder.getInt32Ty(), teamsLevel(builder)), level),
      start, end);
}

/// Null if the mark is in code that cannot be reached.
Instruction *findMark(const Module &module, StringRef name) {
  Function *mark = module.getFunction(name);
  return mark && !mark->use_empty() ? cast<Instruction>(mark->user_back()) : nullptr;
}

void isolateLoops(Module &module) {
  if (Function *fork = module.getFunction("__kmpc_fork_teams");
      fork && !module.getModuleFlag("openmp-device"))
    for (User *call : fork->users())
      noteLevelIn(*cast<Function>(cast<CallBase>(call)->getArgOperand(2)));
  for (const unsigned loop : seq(std::exchange(loopCount, 0))) {
    Instruction *start = findMark(module, startMark(loop));
    Instruction *end = findMark(module, endMark(loop));
    if (start && end)
      isolateLoop(*start, *end);
    for (Instruction *mark : {start, end})
      if (mark)
        mark->eraseFromParent();
  }
}

} // namespace

extern const Mend loopsOfHostTeams = {.finish = isolateLoops};

void withLoopMarked(FunctionGenerator &function, const clang::OMPExecutableDirective &loop,
                    llvm::function_ref<void()> generate) {
  clang::ASTContext &context = loop.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext();
  const auto *bind = loop.getSingleClause<clang::OMPBindClause>();
  if (!bind || bind->getBindKind() != clang::OMPC_BIND_parallel ||
      context.getLangOpts().OpenMPIsTargetDevice || !loopsOfHostTeams.isOn())
    return generate();
  const unsigned number = loopCount++;
  generateStatement(function, callRuntime(context, startMark(number), loop.getBeginLoc()));
  generate();
  generateStatement(function, callRuntime(context, endMark(number), loop.getBeginLoc()));
}

} // namespace opencuda::mend
