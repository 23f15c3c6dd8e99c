// Follows the device pass as it makes a kernel of each target region.
#include "driver/mend/openmp/hooks/Kernels.h"

#include "driver/mend/Mend.h"

namespace opencuda::mend {

using namespace clang;

using OutlineKernel = void (*)(OpenMPGenerator &, const OMPExecutableDirective &, StringRef,
                               llvm::Function *&, llvm::Constant *&, bool, const RegionBody &);

REPLACE_IN_CLANG(outlineKernel, OutlineKernel(),
                 "_ZN5clang7CodeGen18CGOpenMPRuntimeGPU26emitTargetOutlinedFunctionERKNS_"
                 "22OMPExecutableDirectiveEN4llvm9StringRefERPNS5_8FunctionERPNS5_8ConstantEbRKNS0_"
                 "15RegionCodeGenTyE");

void outlineKernel(OpenMPGenerator &generator, const OMPExecutableDirective &target,
                   StringRef parent, llvm::Function *&function, llvm::Constant *&id, bool isEntry,
                   const RegionBody &body) {
  if (isInGenericLambdaPattern(target))
    return;
  withOwnAllocators(generator, target, body, [&](const RegionBody &whole) {
    outlineKernelInClang(generator, target, parent, function, id, isEntry, whole);
  });
}

} // namespace opencuda::mend
