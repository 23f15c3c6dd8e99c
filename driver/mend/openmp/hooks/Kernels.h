// The steps of the mends that act as the device pass makes a kernel of a target region.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// The device pass must not generate such a region. It would if one with code shared its line.
bool isInGenericLambdaPattern(const clang::OMPExecutableDirective &target);

/// Calls `outline` with a body that also makes and destroys the allocators of `uses_allocators`.
void withOwnAllocators(OpenMPGenerator &generator, const clang::OMPExecutableDirective &target,
                       const RegionBody &body,
                       llvm::function_ref<void(const RegionBody &)> outline);

} // namespace opencuda::mend
