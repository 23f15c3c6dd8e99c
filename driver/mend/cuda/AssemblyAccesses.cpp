// Clang: its headers write some atomics as assembly that is not volatile, so the optimiser deletes
//   one whose result is unused.
// Right: an atomic operation always takes place.
// Test: tests/cli/cuda/vector-atomics.sh
#include "driver/mend/Mend.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

void markAsVolatile(Module &module) {
  if (!module.getTargetTriple().isNVPTX())
    return;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const auto *text = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (!text || !text->getAsmString().starts_with("atom."))
        continue;
      call->setCalledOperand(InlineAsm::get(text->getFunctionType(), text->getAsmString(),
                                            text->getConstraintString(), /*hasSideEffects=*/true));
      call->removeFnAttr(Attribute::Memory);
    }
}

} // namespace

extern const Mend assemblyAtomics = {.finish = markAsVolatile};

} // namespace opencuda::mend
