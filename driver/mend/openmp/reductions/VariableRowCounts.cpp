// Clang: takes the number of rows of a reduced `table[n][3]` for its number of elements, so the
//   copies are too short and the rest is not combined.
// Right: all elements are reduced.
// Test: tests/programs/openmp/variable_reductions.c
#include "driver/mend/Mend.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace opencuda::mend {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Only a reduction divides by a size that is written as an offset from null.
void countElements(Module &module) {
  if (!module.getModuleFlag("openmp"))
    return;
  for (Function &function : module)
    for (Instruction &division : instructions(function)) {
      Constant *offset = nullptr;
      if (!match(&division, m_UDiv(m_Value(), m_PtrToInt(m_Constant(offset)))) ||
          !isa<GEPOperator>(offset))
        continue;
      Type *element = cast<GEPOperator>(offset)->getSourceElementType();
      while (element->isArrayTy())
        element = element->getArrayElementType();
      division.setOperand(1, ConstantExpr::getSizeOf(element));
    }
}

} // namespace

extern const Mend variableRowCounts = {.finish = countElements};

} // namespace opencuda::mend
