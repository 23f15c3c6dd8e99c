// Lets mends change the entries that the host hands to libomptarget for a target region.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

using MapEntries = llvm::OpenMPIRBuilder::MapInfosTy;

/// A launch whose entries have been computed, and are about to be stored.
struct Launch {
  struct Entry {
    llvm::Value *base;
    llvm::Value *begin;
    uint64_t bytes;
    llvm::omp::OpenMPOffloadMappingFlags type;
  };

  const clang::OMPExecutableDirective &target;
  MapEntries &entries;
  /// Its builder stands where the entries are computed.
  llvm::OpenMPIRBuilder &openmp;
  llvm::OpenMPIRBuilder::InsertPointTy allocas;
  /// Where Clang had each entry, or nothing for one of ours.
  llvm::SmallVector<std::optional<unsigned>> origins = {};

  /// The place of the entry that is the kernel's parameter for the capture of this number.
  unsigned placeOfCapture(unsigned number) const;
  /// Messages give the new entry the name of the one at `namesake`.
  void insert(unsigned place, const Entry &entry, unsigned namesake);
};

// The mends' steps, in the order in which Launches.cpp calls them.
/// For data constructs too.
void alignBlocksOfMembers(llvm::OpenMPIRBuilder &openmp, llvm::OpenMPIRBuilder::InsertPointTy code,
                          MapEntries &entries);
void passLinkedVariables(const clang::OMPExecutableDirective &target, llvm::Module &module,
                         MapEntries &entries);
void applyDefaultsToSharedItems(const clang::OMPExecutableDirective &target, MapEntries &entries);
void passInnerCaptures(Launch &launch);
void passSharedPointers(Launch &launch);
void markEndPointers(Launch &launch);
// Afterwards. `id` is null for a region that stays on the host.
void excludeOtherReducers(const clang::OMPExecutableDirective &target, llvm::Function *region,
                          llvm::Value *id);

} // namespace opencuda::mend
