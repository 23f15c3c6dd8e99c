// Follows the code generator through the launch of a target region.
#include "driver/mend/openmp/hooks/Launches.h"

#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;
using llvm::OpenMPIRBuilder;

namespace {

using Device = llvm::PointerIntPair<const Expr *, 2, OpenMPDeviceClauseModifier>;
using TripCount = llvm::function_ref<llvm::Value *(FunctionGenerator &, const OMPLoopDirective &)>;
using GenerateLaunch = void (*)(OpenMPGenerator &, FunctionGenerator &,
                                const OMPExecutableDirective &, llvm::Function *, llvm::Value *,
                                const Expr *, Device, TripCount);

thread_local const OMPExecutableDirective *launched;

} // namespace

unsigned Launch::placeOfCapture(unsigned number) const {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  unsigned place = 0;
  while ((entries.Types[place] & OMP_MAP_TARGET_PARAM) == OMP_MAP_NONE || number-- > 0)
    ++place;
  return place;
}

void Launch::insert(unsigned place, const Entry &entry, unsigned namesake) {
  using Flags = llvm::omp::OpenMPOffloadMappingFlags;
  // A member names the place of its parent.
  for (Flags &type : entries.Types)
    if (uint64_t(type & Flags::OMP_MAP_MEMBER_OF) >= uint64_t(openmp.getMemberOfFlag(place)))
      type = Flags(uint64_t(type) + uint64_t(openmp.getMemberOfFlag(0)));
  const auto add = [place](auto &array, auto value) { array.insert(array.begin() + place, value); };
  add(entries.BasePointers, entry.base);
  add(entries.Pointers, entry.begin);
  add(entries.DevicePointers, OpenMPIRBuilder::DeviceInfoTy::None);
  add(entries.Sizes, openmp.Builder.getInt64(entry.bytes));
  add(entries.Types, entry.type);
  if (!entries.Names.empty())
    add(entries.Names, entries.Names[namesake]);
  add(origins, std::optional<unsigned>());
}

REPLACE_IN_CLANG(
    generateLaunch, GenerateLaunch(),
    "_ZN5clang7CodeGen15CGOpenMPRuntime14emitTargetCallERNS0_15CodeGenFunctionERKNS_"
    "22OMPExecutableDirectiveEPN4llvm8FunctionEPNS7_5ValueEPKNS_4ExprENS7_14PointerIntPairISE_"
    "Lj2ENS_26OpenMPDeviceClauseModifierENS7_21PointerLikeTypeTraitsISE_EENS7_"
    "18PointerIntPairInfoISE_Lj2ESI_EEEENS7_12function_refIFSB_S3_RKNS_16OMPLoopDirectiveEEEE");
REPLACE_IN_CLANG(generateEntries, &OpenMPIRBuilder::emitOffloadingArraysAndArgs,
                 "_ZN4llvm15OpenMPIRBuilder27emitOffloadingArraysAndArgsENS_"
                 "13IRBuilderBase11InsertPointES2_RNS0_14TargetDataInfoERNS0_"
                 "16TargetDataRTArgsERNS0_10MapInfosTyENS_12function_refIFNS_8ExpectedIPNS_"
                 "8FunctionEEEjEEEbbNS9_IFvjPNS_5ValueEEEE");

void generateLaunch(OpenMPGenerator &generator, FunctionGenerator &function,
                    const OMPExecutableDirective &directive, llvm::Function *region,
                    llvm::Value *id, const Expr *condition, Device device, TripCount tripCount) {
  const llvm::SaveAndRestore outer(launched, &directive);
  generateLaunchInClang(generator, function, directive, region, id, condition, device, tripCount);
  excludeOtherReducers(directive, region, id);
}

llvm::Error generateEntries(OpenMPIRBuilder &builder, OpenMPIRBuilder::InsertPointTy allocas,
                            OpenMPIRBuilder::InsertPointTy code,
                            OpenMPIRBuilder::TargetDataInfo &info,
                            OpenMPIRBuilder::TargetDataRTArgs &arguments, MapEntries &entries,
                            OpenMPIRBuilder::CustomMapperCallbackTy mapper, bool isStrided,
                            bool isForEnd,
                            llvm::function_ref<void(unsigned, llvm::Value *)> noteAddress) {
  alignBlocksOfMembers(builder, code, entries);
  if (!launched)
    return generateEntriesInClang(builder, allocas, code, info, arguments, entries, mapper,
                                  isStrided, isForEnd, noteAddress);
  passLinkedVariables(*launched, builder.M, entries);
  applyDefaultsToSharedItems(*launched, entries);
  Launch launch{*launched, entries, builder, allocas};
  llvm::append_range(launch.origins, llvm::seq<unsigned>(entries.Types.size()));
  builder.Builder.restoreIP(code);
  builder.Builder.SetCurrentDebugLocation({});
  passInnerCaptures(launch);
  passSharedPointers(launch);
  markEndPointers(launch);
  const auto mapperAt = [&](unsigned place) -> llvm::Expected<llvm::Function *> {
    const std::optional<unsigned> origin = launch.origins[place];
    return origin ? mapper(*origin) : nullptr;
  };
  return generateEntriesInClang(builder, allocas, code, info, arguments, entries, mapperAt,
                                isStrided, isForEnd, noteAddress);
}

} // namespace opencuda::mend
