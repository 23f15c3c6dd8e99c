// Reads the task reductions of a program as Clang emits them, for the host or for a device.
#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

namespace opencuda::codegen::openmp {

/// One variable, from the record that Clang fills in for the runtime.
struct TaskReductionItem {
  llvm::Value *target;
  llvm::Value *original;
  /// The store of the variable's size, which is too small for a section of constant length.
  llvm::StoreInst *sizeField;
  /// The true size.
  llvm::Value *bytes;
  /// What the three functions expect in Clang's note of the length. Null for a constant size.
  llvm::Value *length;
  llvm::Function *initialize;
  /// Null where there is no destructor.
  llvm::Function *destroy;
  llvm::Function *combine;
};

struct TaskReduction {
  std::vector<TaskReductionItem> items;
  /// The calls that end its task group. There are none if an untied task leaves its function in
  /// between.
  std::vector<llvm::CallInst *> ends;
};

/// `start` is a call of `__kmpc_taskred_init` or `__kmpc_taskred_modifier_init`. The code that
/// works out each variable length is added before it.
TaskReduction describeTaskReduction(llvm::CallInst &start);

/// Whether `value` is the variable in which Clang notes the length of an item.
bool isLengthNote(const llvm::Value &value);

} // namespace opencuda::codegen::openmp
