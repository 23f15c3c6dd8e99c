#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// Call it on the host, before the launch of the target region is generated.
void mapBasePointers(const clang::OMPExecutableDirective &target);

} // namespace opencuda::mend
