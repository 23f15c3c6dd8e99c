// Clang: its headers give the C library's functions an overload for the device, with which a
//   program's own __host__ __device__ prototype of one conflicts.
// Right: for nvcc that prototype repeats the toolkit's. So it declares the host's function, and
//   device code goes on calling the overload.
// Test: tests/programs/cuda/redeclared_library.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend redeclaredLibrary = {};

namespace {

/// The parser enters the scope of a body before it declares the function.
bool isPrototypeForC(Sema &sema, const FunctionDecl &function) {
  return function.isInExternCContext() && !sema.getCurScope()->getFnParent();
}

bool hasOverloadInLibrary(Sema &sema, FunctionDecl &function, const LookupResult &earlier) {
  const SourceManager &sources = sema.getSourceManager();
  return llvm::any_of(earlier, [&](NamedDecl *found) {
    auto *old = dyn_cast<FunctionDecl>(found);
    return old && writtenSpaceOf(*old) == CUDAFunctionTarget::Device &&
           sources.isInSystemHeader(old->getLocation()) &&
           !sema.IsOverload(&function, old, /*UseMemberUsingDeclRules=*/false,
                            /*ConsiderCudaAttrs=*/false);
  });
}

} // namespace

REPLACE_IN_CLANG(inferSpace, &SemaCUDA::maybeAddHostDeviceAttrs,
                 "_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_"
                 "12LookupResultE");

void inferSpace(SemaCUDA &cuda, FunctionDecl *function, const LookupResult &earlier) {
  Sema &sema = cuda.SemaRef;
  if (writtenSpaceOf(*function) == CUDAFunctionTarget::HostDevice &&
      isPrototypeForC(sema, *function) && redeclaredLibrary.isOn() &&
      hasOverloadInLibrary(sema, *function, earlier))
    function->dropAttr<CUDADeviceAttr>();
  inferSpaceInClang(cuda, function, earlier);
}

} // namespace opencuda::mend
