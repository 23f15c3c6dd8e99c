// Adds calls of the host's OpenMP runtime to code that Clang has generated.
#pragma once

#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

class HostCalls {
public:
  /// The builder starts just before `place`.
  explicit HostCalls(llvm::Instruction &place);

  llvm::Value *call(llvm::omp::RuntimeFunction routine,
                    llvm::ArrayRef<llvm::Value *> arguments = {});
  /// For a routine whose first two parameters are the place in the source and the thread.
  void callForThread(llvm::omp::RuntimeFunction routine,
                     llvm::ArrayRef<llvm::Value *> further = {});
  /// If `condition` holds, the thread is a team of its own from `first` to `last`.
  void serializeIf(llvm::Value *condition, llvm::Instruction &first, llvm::Instruction &last);

  llvm::IRBuilder<> builder;

private:
  llvm::OpenMPIRBuilder openmp_;
  llvm::Value *location_;
  llvm::Value *thread_;
};

} // namespace opencuda::mend
