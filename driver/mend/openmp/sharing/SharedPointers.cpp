// A pointer that the teams of a region share lies in device memory (CopiesOfTarget.cpp). This makes
// it start as one that is passed by value does: pointing at the device's copy of its data.
// Test: tests/programs/openmp/copies_of_target.cpp
#include "driver/mend/openmp/hooks/Launches.h"

namespace opencuda::mend {

using namespace clang;

void passSharedPointers(Launch &launch) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  llvm::IRBuilder<> &builder = launch.openmp.Builder;
  MapEntries &entries = launch.entries;
  for (const auto [number, value] :
       llvm::enumerate(launch.target.getCapturedStmt(llvm::omp::OMPD_target)->capture_inits())) {
    if (!isa_and_present<CompoundLiteralExpr>(value) || !value->getType()->isPointerType())
      continue;
    const unsigned place = launch.placeOfCapture(number);
    llvm::Value *copy = entries.BasePointers[place];
    llvm::Value *data = entries.Pointers[place];
    if (isa<llvm::AllocaInst>(copy)) {
      data = builder.CreateLoad(builder.getPtrTy(), copy);
    } else {
      // The entry is that of a section, whose base is the pointer's value.
      llvm::Value *pointer = copy;
      copy = llvm::IRBuilder<>(launch.allocas.getBlock(), launch.allocas.getPoint())
                 .CreateAlloca(builder.getPtrTy());
      builder.CreateStore(pointer, copy);
      entries.Types[place] &= ~OMP_MAP_TARGET_PARAM;
      launch.insert(place, {copy, copy, sizeof(void *), OMP_MAP_TARGET_PARAM | OMP_MAP_TO}, place);
    }
    launch.insert(entries.Types.size(), {copy, data, sizeof(void *), OMP_MAP_ATTACH}, place);
  }
}

} // namespace opencuda::mend
