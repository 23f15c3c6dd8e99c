// Clang: in OpenMP's device code, a product under `#pragma STDC FP_CONTRACT OFF` looks like any
//   other that is added in a later statement, and those are fused on the GPU.
// Right: as in CUDA, each operation that may be fused is marked so, and the pragma removes the
//   mark.
// Test: tests/cli/codegen/contraction-follows-the-pragma.sh
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

void markWhatMayBeFused(const Pass &pass) {
  using clang::LangOptions;
  LangOptions &language = pass.compiler.getLangOpts();
  if (language.OpenMPIsTargetDevice && language.getDefaultFPContractMode() == LangOptions::FPM_On)
    language.setDefaultFPContractMode(LangOptions::FPM_FastHonorPragmas);
}

} // namespace

extern const Mend markedContraction = {.prepare = markWhatMayBeFused};

} // namespace opencuda::mend
