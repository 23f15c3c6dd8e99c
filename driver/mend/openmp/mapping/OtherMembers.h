#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// Call it once the region has all its other maps.
void mapOtherMembers(const clang::OMPExecutableDirective &target);

} // namespace opencuda::mend
