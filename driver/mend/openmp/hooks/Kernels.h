// The steps of the mends that act as the device pass makes a kernel of a target region.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// The device pass must not generate such a region. It would if one with code shared its line.
bool isInGenericLambdaPattern(const clang::OMPExecutableDirective &target);

/// For the host. Calls `outline` to set `function` and `id`, unless the region has had them before.
void outlineOnce(const clang::OMPExecutableDirective &target, llvm::StringRef parent,
                 llvm::Function *&function, llvm::Constant *&id,
                 llvm::function_ref<void()> outline);

/// The function after which the host has named the target regions in this one.
clang::GlobalDecl namesakeOfRegions(clang::GlobalDecl function);

/// Calls `outline` with a body that also makes and destroys the allocators of `uses_allocators`.
void withOwnAllocators(OpenMPGenerator &generator, const clang::OMPExecutableDirective &target,
                       const RegionBody &body,
                       llvm::function_ref<void(const RegionBody &)> outline);

} // namespace opencuda::mend
