// Clang: gives the end of `target data` the source location of whatever it generated last. After a
//   deferred region that is in another function, and the code is invalid.
// Right: the end has the location of the directive.
// Test: tests/programs/openmp/data_in_lambdas.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Launches.h"

#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

using namespace llvm;
using Builder = OpenMPIRBuilder;

extern const Mend dataEndLocation = {};

REPLACE_IN_CLANG(
    createData, &Builder::createTargetData,
    "_ZN4llvm15OpenMPIRBuilder16createTargetDataERKNS0_19LocationDescriptionENS_"
    "13IRBuilderBase11InsertPointES5_PNS_5ValueES7_RNS0_14TargetDataInfoENS_"
    "12function_refIFRNS0_10MapInfosTyES5_EEENSA_IFNS_8ExpectedIPNS_8FunctionEEEjEEEPNS_"
    "3omp15RuntimeFunctionENSA_IFNSF_IS5_EES5_NS0_9BodyGenTyEEEENSA_IFvjS7_EEES7_");

Builder::InsertPointOrErrorTy createData(
    Builder &builder, const Builder::LocationDescription &location, Builder::InsertPointTy allocas,
    Builder::InsertPointTy code, Value *device, Value *condition, Builder::TargetDataInfo &info,
    Builder::GenMapInfoCallbackTy entries, Builder::CustomMapperCallbackTy mapper,
    omp::RuntimeFunction *routine,
    function_ref<Builder::InsertPointOrErrorTy(Builder::InsertPointTy, Builder::BodyGenTy)> body,
    function_ref<void(unsigned, Value *)> noteAddress, Value *source) {
  const auto bodyThenLocation = [&](Builder::InsertPointTy start, Builder::BodyGenTy kind) {
    Builder::InsertPointOrErrorTy end = body(start, kind);
    builder.Builder.SetCurrentDebugLocation(location.DL);
    return end;
  };
  const auto alignedEntries = [&](Builder::InsertPointTy start) -> MapEntries & {
    MapEntries &made = entries(start);
    alignBlocksOfMembers(builder, builder.Builder.saveIP(), made);
    return made;
  };
  return createDataInClang(
      builder, location, allocas, code, device, condition, info, alignedEntries, mapper, routine,
      body && dataEndLocation.isOn() ? bodyThenLocation : body, noteAddress, source);
}

} // namespace opencuda::mend
