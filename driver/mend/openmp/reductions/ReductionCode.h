// Generates the end of a reduction on the device, as calls of runtime/device/Reduction.cpp.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace opencuda::mend {

/// One variable of a reduction. A scalar is an array of one element.
struct ReductionItem {
  llvm::Value *original;
  llvm::Value *copy;
  llvm::Value *count;
  uint64_t elementBytes;
  llvm::Align alignment;
  /// `void combine(void *into, void *from)`, for one element.
  llvm::Function *combine;
  /// Whether its size is constant and modest, and its bits may be moved to another thread.
  bool isMovable;
};

struct Reduction {
  llvm::SmallVector<ReductionItem> items;
  bool isOverTeams;
  /// How many teams' results the launch's buffer should hold.
  unsigned slots;
};

/// `builder` is at the end of an unfinished block, before and after.
void emitReduction(llvm::IRBuilderBase &builder, const Reduction &reduction);

} // namespace opencuda::mend
