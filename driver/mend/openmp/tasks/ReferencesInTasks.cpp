// Clang: in a task, takes what a shared reference names to be aligned like a pointer. A data member
//   that an outer construct has made private is such a reference too. Accesses may be misaligned.
// Right: the object has the alignment of its own type.
// Test: tests/programs/openmp/taskloop_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend referencesInTasks = {};

namespace {

/// The innermost task that is being generated.
thread_local const CapturedStmt *task;

} // namespace

void withTrueAlignments(const OMPExecutableDirective &directive,
                        llvm::function_ref<void()> generate) {
  if (!isOpenMPTaskingDirective(directive.getDirectiveKind()) || !referencesInTasks.isOn())
    return generate();
  const llvm::SaveAndRestore outer(task, directive.getInnermostCapturedStmt());
  generate();
}

REPLACE_IN_CLANG(alignmentOfDeclaration, &ASTContext::getDeclAlign,
                 "_ZNK5clang10ASTContext12getDeclAlignEPKNS_4DeclEb");

/// The answer may be used for the reference itself too, so it suits both.
CharUnits alignmentOfDeclaration(const ASTContext &context, const Decl *declaration,
                                 bool isOfObject) {
  const CharUnits alignment = alignmentOfDeclarationInClang(context, declaration, isOfObject);
  const auto *variable = task ? dyn_cast<VarDecl>(declaration) : nullptr;
  if (!variable || !variable->getType()->isReferenceType() || !task->capturesVariable(variable))
    return alignment;
  return std::min(alignment, alignmentOfDeclarationInClang(context, variable, /*isOfObject=*/true));
}

} // namespace opencuda::mend
