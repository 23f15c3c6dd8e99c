#include "offload/codegen/cuda/Dialect.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace opencuda::codegen::cuda {

using namespace llvm;

void alignForVectors(Module &module) {
  const Align widest(16);
  for (GlobalVariable &variable : module.globals())
    if (variable.isDeclaration() && variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
      variable.setAlignment(std::max(variable.getAlign().valueOrOne(), widest));

  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function))
      if (auto *local = dyn_cast<AllocaInst>(&instruction);
          local && local->getAllocatedType()->isAggregateType())
        if (const uint64_t bytes =
                module.getDataLayout().getTypeAllocSize(local->getAllocatedType()))
          local->setAlignment(
              std::max(local->getAlign(), std::min(Align(bit_floor(bytes)), widest)));
}

} // namespace opencuda::codegen::cuda
