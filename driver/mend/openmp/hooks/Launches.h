// Lets mends change the entries that the host hands to libomptarget for a target region.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

using MapEntries = llvm::OpenMPIRBuilder::MapInfosTy;

// The mends' steps, in the order in which Launches.cpp calls them.
void passLinkedVariables(const clang::OMPExecutableDirective &target, llvm::Module &module,
                         MapEntries &entries);
void applyDefaultsToSharedItems(const clang::OMPExecutableDirective &target, MapEntries &entries);

} // namespace opencuda::mend
