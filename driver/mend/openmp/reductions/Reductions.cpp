// Clang: moves a reduction's variables between threads by code that loses the last bytes of some
//   sizes, assumes 8-byte alignment, copies any object bit by bit, and has no variable lengths.
// Right: every type and length can be reduced. Clang gives us the function that combines two
//   elements, and ReductionCode.cpp generates the rest.
// Test: tests/programs/openmp/reduction_types.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/reductions/ReductionCode.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;
using llvm::OpenMPIRBuilder;

extern const Mend reductions = {};

/// The first fields of CGOpenMPRuntime::ReductionOptionsTy.
struct ReductionOptions {
  bool isNowait;
  bool isInOneThread;
};
struct UserFunctions {
  llvm::Function *combiner, *initializer;
};
struct ArrayLength {
  llvm::Value *count;
  QualType element;
};
UserFunctions generateFunctions(OpenMPGenerator &, const OMPDeclareReductionDecl *) asm(
    "_ZN5clang7CodeGen15CGOpenMPRuntime23getUserDefinedReductionEPKNS_23OMPDeclareReductionDeclE");
ArrayLength lengthOf(FunctionGenerator &,
                     QualType) asm("_ZN5clang7CodeGen15CodeGenFunction10getVLASizeENS_8QualTypeE");

namespace {

using Exprs = ArrayRef<const Expr *>;
using EndReduction = void (*)(OpenMPGenerator &, FunctionGenerator &, SourceLocation, Exprs, Exprs,
                              Exprs, Exprs, ReductionOptions &);

/// Every thread would keep its own copy and the team's in its frame, which cannot hold much more.
constexpr int64_t mostMovedBytes = 64 * 1024;

/// What the syntax tree tells of the reduction in progress. The addresses come later.
thread_local ArrayRef<ReductionItem> described;

/// A class may use the `declare reduction` of one of its bases, which then combines that part.
llvm::Function *adaptToDerived(llvm::Function *combiner, const Expr &argument,
                               ASTContext &context) {
  const auto *conversion = dyn_cast<ImplicitCastExpr>(&argument);
  if (!conversion || conversion->path_empty())
    return combiner;
  const CXXRecordDecl *whole = conversion->getSubExpr()->getType()->getPointeeCXXRecordDecl();
  const CXXRecordDecl *derived = whole;
  CharUnits offset;
  for (const CXXBaseSpecifier *step : conversion->path()) {
    const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    offset = step->isVirtual()
                 ? context.getASTRecordLayout(whole).getVBaseClassOffset(base)
                 : offset + context.getASTRecordLayout(derived).getBaseClassOffset(base);
    derived = base;
  }
  auto *adapter =
      llvm::Function::Create(combiner->getFunctionType(), llvm::GlobalValue::InternalLinkage,
                             "reduction_of_base", combiner->getParent());
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(combiner->getContext(), "", adapter));
  llvm::Value *bytes = builder.getInt64(offset.getQuantity());
  builder.CreateCall(combiner, {builder.CreatePtrAdd(adapter->getArg(0), bytes),
                                builder.CreatePtrAdd(adapter->getArg(1), bytes)});
  builder.CreateRetVoid();
  return adapter;
}

/// `operation` combines `from` into `into`. A built-in one becomes a `declare reduction` too.
llvm::Function *generateCombiner(OpenMPGenerator &generator, const Expr *operation,
                                 const Expr *into, const Expr *from) {
  auto *variable = const_cast<ValueDecl *>(cast<DeclRefExpr>(into)->getDecl());
  ASTContext &context = variable->getASTContext();
  if (const auto *call = dyn_cast<CallExpr>(operation))
    if (const auto *callee = dyn_cast<OpaqueValueExpr>(call->getCallee())) {
      const ValueDecl *declared =
          cast<DeclRefExpr>(callee->getSourceExpr()->IgnoreImpCasts())->getDecl();
      return adaptToDerived(
          generateFunctions(generator, cast<OMPDeclareReductionDecl>(declared)).combiner,
          *call->getArg(0), context);
    }
  auto *declared =
      OMPDeclareReductionDecl::Create(context, variable->getDeclContext(), variable->getLocation(),
                                      variable->getDeclName(), into->getType(), nullptr);
  declared->setCombiner(const_cast<Expr *>(operation));
  declared->setCombinerData(const_cast<Expr *>(from), const_cast<Expr *>(into));
  return generateFunctions(generator, declared).combiner;
}

ReductionItem describe(FunctionGenerator &function, const Expr *copy, QualType element,
                       llvm::Function *combiner) {
  const ASTContext &context = cast<DeclRefExpr>(copy)->getDecl()->getASTContext();
  const TypeInfoChars layout = context.getTypeInfoInChars(element);
  ReductionItem item = {.elementBytes = uint64_t(layout.Width.getQuantity()),
                        .alignment = layout.Align.getAsAlign(),
                        .combine = combiner};
  if (context.getAsVariableArrayType(copy->getType())) {
    item.count = lengthOf(function, copy->getType()).count;
    // For an empty section Clang adds 1 to -1, and claims that this does not wrap.
    if (auto *sum = dyn_cast<llvm::Instruction>(item.count))
      sum->dropPoisonGeneratingFlags();
    return item;
  }
  const ConstantArrayType *array = context.getAsConstantArrayType(copy->getType());
  item.count = llvm::ConstantInt::get(llvm::Type::getInt64Ty(combiner->getContext()),
                                      array ? context.getConstantArrayElementCount(array) : 1);
  item.isMovable =
      element.isTriviallyCopyableType(context) &&
      context.getTypeSizeInChars(copy->getType()) <= CharUnits::fromQuantity(mostMovedBytes);
  return item;
}

} // namespace

REPLACE_IN_CLANG(endReduction, EndReduction(),
                 "_ZN5clang7CodeGen18CGOpenMPRuntimeGPU13emitReductionERNS0_15CodeGenFunctionENS_"
                 "14SourceLocationEN4llvm8ArrayRefIPKNS_4ExprEEESA_SA_SA_NS0_"
                 "15CGOpenMPRuntime18ReductionOptionsTyE");
REPLACE_IN_CLANG(buildReduction, &OpenMPIRBuilder::createReductionsGPU,
                 "_ZN4llvm15OpenMPIRBuilder19createReductionsGPUERKNS0_19LocationDescriptionENS_"
                 "13IRBuilderBase11InsertPointES5_NS_8ArrayRefINS0_13ReductionInfoEEENS6_IbEEbbNS0_"
                 "18ReductionGenCBKindESt8optionalINS_3omp2GVEEjPNS_5ValueE");

void endReduction(OpenMPGenerator &generator, FunctionGenerator &function, SourceLocation location,
                  Exprs copies, Exprs intos, Exprs froms, Exprs operations,
                  ReductionOptions &options) {
  if (options.isInOneThread || !reductions.isOn())
    return endReductionInClang(generator, function, location, copies, intos, froms, operations,
                               options);
  SmallVector<ReductionItem> items;
  for (auto [copy, into, from, operation] : llvm::zip(copies, intos, froms, operations))
    items.push_back(describe(function, copy, into->getType(),
                             generateCombiner(generator, operation, into, from)));
  const llvm::SaveAndRestore scope(described, ArrayRef(items));
  // Clang lays the copies out in a structure, and cannot with a variable length, so it gets
  // elements.
  endReductionInClang(generator, function, location, froms, intos, froms, operations, options);
}

OpenMPIRBuilder::InsertPointOrErrorTy
buildReduction(OpenMPIRBuilder &openmp, const OpenMPIRBuilder::LocationDescription &location,
               OpenMPIRBuilder::InsertPointTy frame, OpenMPIRBuilder::InsertPointTy place,
               ArrayRef<OpenMPIRBuilder::ReductionInfo> variables, ArrayRef<bool> isByReference,
               bool isNowait, bool isOverTeams, OpenMPIRBuilder::ReductionGenCBKind kind,
               std::optional<llvm::omp::GV> grid, unsigned slots, llvm::Value *source) {
  if (!reductions.isOn())
    return buildReductionInClang(openmp, location, frame, place, variables, isByReference, isNowait,
                                 isOverTeams, kind, grid, slots, source);
  llvm::IRBuilder<> builder(place.getBlock(), place.getPoint());
  builder.SetCurrentDebugLocation(location.DL);
  Reduction reduction = {SmallVector<ReductionItem>(described), isOverTeams, slots};
  for (auto [item, variable] : llvm::zip_equal(reduction.items, variables)) {
    item.original = builder.CreateAddrSpaceCast(variable.Variable, builder.getPtrTy());
    item.copy = builder.CreateAddrSpaceCast(variable.PrivateVariable, builder.getPtrTy());
  }
  emitReduction(builder, reduction);
  return builder.saveIP();
}

} // namespace opencuda::mend
