// The steps of the mends that act as Clang generates a directive in the middle of a function.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

// Clang's own functions.
void generateVariable(FunctionGenerator &, const clang::VarDecl &) asm(
    "_ZN5clang7CodeGen15CodeGenFunction11EmitVarDeclERKNS_7VarDeclE");
void generateStatement(
    FunctionGenerator &, const clang::Stmt *,
    llvm::ArrayRef<const clang::Attr *> = {}) asm("_ZN5clang7CodeGen15CodeGenFunction8EmitStmtEPKNS"
                                                  "_4StmtEN4llvm8ArrayRefIPKNS_4AttrEEE");

void declareCapturedMembers(FunctionGenerator &function,
                            const clang::OMPExecutableDirective &directive);

/// While `generate` runs, a task's references promise no more alignment than their objects have.
void withTrueAlignments(const clang::OMPExecutableDirective &directive,
                        llvm::function_ref<void()> generate);

/// On the host, marks the start and end of a `loop bind(parallel)`.
void withLoopMarked(FunctionGenerator &function, const clang::OMPExecutableDirective &loop,
                    llvm::function_ref<void()> generate);

/// While `generate` runs, the directives inside find this one's private copies of globals.
/// `function` is null for a body that gets a function of its own.
void withPrivateGlobals(const FunctionGenerator *function,
                        const clang::OMPExecutableDirective &directive,
                        llvm::function_ref<void()> generate);

// While `generate` runs, the directive lacks the items that Clang has no room for.
void withVariableTaskItems(const clang::OMPExecutableDirective &directive,
                           llvm::function_ref<void()> generate);
void withVariableBroadcasts(FunctionGenerator &function,
                            const clang::OMPExecutableDirective &directive,
                            llvm::function_ref<void()> generate);
void withItemsThatFitTask(const clang::OMPExecutableDirective &target,
                          llvm::function_ref<void()> generate);

} // namespace opencuda::mend
