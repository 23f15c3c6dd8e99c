// The step of VirtualBases.cpp.
#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// For a data directive once it is made, and for a region just before its code is generated.
void mapTablePointers(const clang::OMPExecutableDirective &directive);

} // namespace opencuda::mend
