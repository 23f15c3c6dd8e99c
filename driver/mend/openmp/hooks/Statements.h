// The steps of the mends that act as Clang generates a directive in the middle of a function.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

void declareLastMembers(FunctionGenerator &function,
                        const clang::OMPExecutableDirective &directive);

/// While `generate` runs, the directives inside find this one's private copies of globals.
void withPrivateGlobals(const clang::OMPExecutableDirective &directive,
                        llvm::function_ref<void()> generate);

} // namespace opencuda::mend
