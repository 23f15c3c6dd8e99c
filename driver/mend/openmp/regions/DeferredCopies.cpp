// Clang: copies a firstprivate array or structure into the task of a deferred target region, but
//   then sends the device the original, which may have changed or be gone.
// Right: the device gets the task's copy.
// Test: tests/programs/openmp/deferred_copies.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;
using llvm::OpenMPIRBuilder;

extern const Mend deferredCopies = {};

struct TaskArrays;

namespace {

using GenerateTask = void (*)(FunctionGenerator &, const OMPExecutableDirective &,
                              const RegionBody &, TaskArrays &);
using Flags = llvm::omp::OpenMPOffloadMappingFlags;

/// The directive whose task is being generated.
thread_local const OMPExecutableDirective *deferred;

/// The task's body starts with an indirect call, which stores the address of each firstprivate
/// item's copy through an argument. Returns that argument, or null if the variable is no item.
llvm::Value *slotOfCopy(llvm::Function &task, const VarDecl *variable) {
  const auto code = llvm::instructions(task);
  const auto locate = llvm::find_if(code, [](const llvm::Instruction &instruction) {
    const auto *call = dyn_cast<llvm::CallBase>(&instruction);
    return call && call->isIndirectCall();
  });
  unsigned argument = 1;
  for (const auto *clause : deferred->getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *item : clause->varlist()) {
      if (declaresSameEntity(cast<DeclRefExpr>(item)->getDecl(), variable))
        return cast<llvm::CallBase>(*locate).getArgOperand(argument);
      ++argument;
    }
  return nullptr;
}

llvm::SmallVector<Flags> typesOf(const OpenMPIRBuilder::TargetKernelArgs &launch) {
  llvm::SmallVector<Flags> types;
  for (unsigned entry = 0; entry < launch.NumTargetItems; ++entry) {
    const auto *table =
        cast<llvm::GlobalVariable>(launch.RTArgs.MapTypesArray->stripPointerCasts());
    types.push_back(Flags(
        table->getInitializer()->getAggregateElement(entry)->getUniqueInteger().getZExtValue()));
  }
  return types;
}

void sendCopies(OpenMPIRBuilder &openmp, const OpenMPIRBuilder::TargetKernelArgs &launch) {
  using enum Flags;
  llvm::IRBuilder<> &builder = openmp.Builder;
  llvm::Type *pointer = builder.getPtrTy();
  const auto baseOf = [&](unsigned entry) {
    return builder.CreateConstGEP1_32(pointer, launch.RTArgs.BasePointersArray, entry);
  };
  const llvm::SmallVector<Flags> types = typesOf(launch);
  auto parameters = llvm::make_filter_range(llvm::seq<unsigned>(types.size()), [&](unsigned entry) {
    return (types[entry] & OMP_MAP_TARGET_PARAM) != OMP_MAP_NONE;
  });
  for (auto [capture, entry] :
       llvm::zip(deferred->getCapturedStmt(llvm::omp::OMPD_target)->captures(), parameters)) {
    if (!capture.capturesVariable() ||
        (types[entry] & (OMP_MAP_PRIVATE | OMP_MAP_TO)) != (OMP_MAP_PRIVATE | OMP_MAP_TO))
      continue;
    llvm::Value *slot =
        slotOfCopy(*builder.GetInsertBlock()->getParent(), capture.getCapturedVar());
    if (!slot)
      continue;
    llvm::Value *copy = builder.CreateLoad(pointer, slot);
    llvm::Value *original = builder.CreateLoad(pointer, baseOf(entry));
    // What a lambda captures has entries too, whose bases lie in the lambda.
    for (const auto [member, type] : llvm::enumerate(types))
      if ((type & OMP_MAP_MEMBER_OF) == openmp.getMemberOfFlag(entry)) {
        llvm::Value *offset = builder.CreatePtrDiff(
            builder.getInt8Ty(), builder.CreateLoad(pointer, baseOf(member)), original);
        builder.CreateStore(builder.CreatePtrAdd(copy, offset), baseOf(member));
      }
    builder.CreateStore(copy, baseOf(entry));
    builder.CreateStore(copy,
                        builder.CreateConstGEP1_32(pointer, launch.RTArgs.PointersArray, entry));
  }
}

} // namespace

REPLACE_IN_CLANG(generateTargetTask, GenerateTask(),
                 "_ZN5clang7CodeGen15CodeGenFunction31EmitOMPTargetTaskBasedDirectiveERKNS_"
                 "22OMPExecutableDirectiveERKNS0_15RegionCodeGenTyERNS1_17OMPTargetDataInfoE");
REPLACE_IN_CLANG(generateKernelCall, &OpenMPIRBuilder::emitKernelLaunch,
                 "_ZN4llvm15OpenMPIRBuilder16emitKernelLaunchERKNS0_19LocationDescriptionEPNS_"
                 "5ValueENS_12function_refIFNS_8ExpectedINS_13IRBuilderBase11InsertPointEEES9_"
                 "EEERNS0_16TargetKernelArgsES5_S5_S9_");

void generateTargetTask(FunctionGenerator &function, const OMPExecutableDirective &directive,
                        const RegionBody &body, TaskArrays &arrays) {
  const llvm::SaveAndRestore outer(deferred, &directive);
  withItemsThatFitTask(directive,
                       [&] { generateTargetTaskInClang(function, directive, body, arrays); });
}

OpenMPIRBuilder::InsertPointOrErrorTy
generateKernelCall(OpenMPIRBuilder &openmp, const OpenMPIRBuilder::LocationDescription &place,
                   llvm::Value *region, OpenMPIRBuilder::EmitFallbackCallbackTy fallback,
                   OpenMPIRBuilder::TargetKernelArgs &launch, llvm::Value *device,
                   llvm::Value *source, OpenMPIRBuilder::InsertPointTy allocas) {
  if (deferred && deferredCopies.isOn() && openmp.updateToLocation(place))
    sendCopies(openmp, launch);
  return generateKernelCallInClang(openmp, place, region, fallback, launch, device, source,
                                   allocas);
}

} // namespace opencuda::mend
