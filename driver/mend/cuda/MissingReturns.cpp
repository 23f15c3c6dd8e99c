// Clang: even under -fno-strict-return, the end of a function cannot be reached if its result has a
//   destructor.
// Right: under nvcc the function returns, whatever its type.
// Test: tests/programs/cuda/meaning_control.cu
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend missingReturns = {};

using MayDropReturn = bool (*)(const ModuleGenerator &, const ASTContext &, QualType);
REPLACE_IN_CLANG(
    mayDropReturn, MayDropReturn(),
    "_ZNK5clang7CodeGen13CodeGenModule21MayDropFunctionReturnERKNS_10ASTContextENS_8QualTypeE");

bool mayDropReturn(const ModuleGenerator &generator, const ASTContext &context, QualType result) {
  return (context.getLangOpts().CUDAIsDevice && missingReturns.isOn()) ||
         mayDropReturnInClang(generator, context, result);
}

} // namespace opencuda::mend
