// The warnings that our mends give where nvcc gives one. They are part of -Wcuda-compat.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticCategories.h>

namespace opencuda::mend {

struct Warning {
  /// By which nvcc's options and pragmas name it.
  unsigned number;
  const char *text;

  unsigned idIn(clang::DiagnosticsEngine &diagnostics) const {
    using clang::DiagnosticIDs;
    return diagnostics.getDiagnosticIDs()->getCustomDiagID(DiagnosticIDs::CustomDiagDesc(
        clang::diag::Severity::Warning, text, DiagnosticIDs::CLASS_WARNING,
        /*ShowInSystemHeader=*/false, /*ShowInSystemMacro=*/true, clang::diag::Group::CudaCompat));
  }
};

inline constexpr Warning hostCallOnDevice = {
    20011, "the __host__ function %0 is called by the __host__ __device__ function %1; a kernel "
           "that reaches this call fails"};
inline constexpr Warning externIsDefinition = {20044,
                                               "this 'extern __shared__' variable has a size, so "
                                               "it is a definition and not dynamic shared memory"};
inline constexpr Warning skippedConstructor = {
    20054, "the constructor of the __shared__ variable %0 is never run"};
inline constexpr Warning skippedDestructor = {
    20054, "the destructor of the __shared__ variable %0 is never run"};
inline constexpr Warning unrollWithoutLoop = {
    20058, "'#pragma unroll' has no effect, since no loop follows it"};
inline constexpr Warning unrollCountNotPositive = {
    20168, "'#pragma unroll' has no effect, since its count is not positive"};

/// nvcc has no cause for this one.
inline constexpr Warning abiOfCall = {
    0,
    "'#pragma nv_abi' has no effect on an indirect call, nor on the functions that it may reach"};

inline constexpr Warning warningsOfMends[] = {externIsDefinition, hostCallOnDevice,
                                              skippedConstructor, skippedDestructor,
                                              unrollWithoutLoop,  unrollCountNotPositive};

} // namespace opencuda::mend
