// Clang: refuses to declare an array of variable length in device code.
// Right: it is valid there, and the device link finds it a place.
// Test: tests/programs/openmp/variable_length_arrays.c
#include "driver/mend/Mend.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend variableLengthArrays = {};

REPLACE_IN_CLANG(refuseOnTarget,
                 (static_cast<Sema::SemaDiagnosticBuilder (Sema::*)(
                      SourceLocation, unsigned, const FunctionDecl *)>(&Sema::targetDiag)),
                 "_ZN5clang4Sema10targetDiagENS_14SourceLocationEjPKNS_12FunctionDeclE");

Sema::SemaDiagnosticBuilder refuseOnTarget(Sema &sema, SourceLocation location, unsigned id,
                                           const FunctionDecl *function) {
  if ((id == diag::err_vla_unsupported || id == diag::err_cuda_vla) &&
      sema.getLangOpts().OpenMPIsTargetDevice && variableLengthArrays.isOn())
    return {Sema::SemaDiagnosticBuilder::K_Nop, location, id, function, sema};
  return refuseOnTargetInClang(sema, location, id, function);
}

} // namespace opencuda::mend
