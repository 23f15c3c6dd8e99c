#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// The device pass must not generate such a region. It would if one with code shared its line.
bool isInGenericLambdaPattern(const clang::OMPExecutableDirective &target);

} // namespace opencuda::mend
