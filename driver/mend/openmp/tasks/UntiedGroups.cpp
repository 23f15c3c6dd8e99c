// Clang: splits an untied task into parts at each task that it creates, and ends a task group in a
//   later part with values that only an earlier one has. The code is invalid.
// Right: an untied task may stay on one thread, so one that has a task group is made tied.
// Test: tests/programs/openmp/task_reductions.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend untiedGroups = {};

REPLACE_IN_CLANG(makeTask, &OMPTaskDirective::Create,
                 "_ZN5clang16OMPTaskDirective6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
                 "N4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtEb");

OMPTaskDirective *makeTask(const ASTContext &context, SourceLocation start, SourceLocation end,
                           ArrayRef<OMPClause *> clauses, Stmt *region, bool hasCancel) {
  const auto isGroup = [](const Stmt &part) {
    const auto *directive = dyn_cast<OMPExecutableDirective>(&part);
    return directive && (isa<OMPTaskgroupDirective>(directive) ||
                         isOpenMPTaskLoopDirective(directive->getDirectiveKind()));
  };
  SmallVector<OMPClause *> kept(clauses);
  if (llvm::any_of(clauses, llvm::IsaPred<OMPUntiedClause>) && untiedGroups.isOn() &&
      contains(cast<CapturedStmt>(region)->getCapturedStmt(), isGroup))
    llvm::erase_if(kept, llvm::IsaPred<OMPUntiedClause>);
  return makeTaskInClang(context, start, end, kept, region, hasCancel);
}

} // namespace opencuda::mend
