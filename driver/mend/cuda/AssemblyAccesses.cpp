// Clang: takes assembly that is not volatile to touch no memory, so the optimiser reuses what a
// load
//   gave before a store, and deletes an atomic whose result is unused.
// Right: with nvcc, up to sm_90, such a load sees the stores before it, and __ldcg of a __half
//   relies on that. An instruction that writes memory always takes place.
// Test: tests/programs/cuda/inline_ptx.cu
#include "driver/mend/Mend.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// Only an address is written in brackets.
bool accessesMemory(StringRef text) { return text.contains('['); }

bool onlyReads(StringRef text) {
  static const Regex load("(^|[^._[:alnum:]])(ldu?|ldmatrix|tex|tld4|suld|wmma\\.load)\\.");
  return all_of(split(text, ';'), [](StringRef statement) {
    return !accessesMemory(statement) || load.match(statement);
  });
}

void declareAccesses(Module &module) {
  if (!module.getTargetTriple().isNVPTX())
    return;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const auto *code = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (!code || !call->doesNotAccessMemory() || !accessesMemory(code->getAsmString()))
        continue;
      const bool writes = !onlyReads(code->getAsmString());
      // The back end goes by the clobber, and the optimiser by the attribute.
      call->setCalledOperand(InlineAsm::get(code->getFunctionType(), code->getAsmString(),
                                            (code->getConstraintString() + ",~{memory}").str(),
                                            /*hasSideEffects=*/writes));
      call->setMemoryEffects(writes ? MemoryEffects::unknown() : MemoryEffects::readOnly());
    }
}

} // namespace

extern const Mend assemblyAccesses = {.finish = declareAccesses};

} // namespace opencuda::mend
