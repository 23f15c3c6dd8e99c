// Clang: takes an unsigned index as proof that the address does not go down.
// Right: under nvcc and g++, `p + size_t(-1)` is `p - 1`.
// Test: tests/programs/cuda/meaning_control.cu
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

thread_local bool isCuda;

void noteLanguage(const mend::Pass &pass) { isCuda = pass.compiler.getLangOpts().CUDA; }

bool mayBeNegative(const Value *index) {
  const auto *constant = dyn_cast<ConstantInt>(index);
  return constant ? constant->isNegative() : !isa<ZExtInst>(index);
}

void letOffsetsWrap(Module &module) {
  if (!isCuda)
    return;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *address = dyn_cast<GetElementPtrInst>(&instruction);
          address && any_of(address->indices(), mayBeNegative))
        address->setNoWrapFlags(address->getNoWrapFlags().withoutNoUnsignedWrap());
}

} // namespace

extern const Mend wrappingOffsets = {.prepare = noteLanguage, .finish = letOffsetsWrap};

} // namespace opencuda::mend
