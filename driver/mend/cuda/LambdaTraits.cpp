// Clang: has no __nv_is_extended_device_lambda_closure_type, nor its two kin.
// Right: they tell the lambdas that host code defines for the device. __opencuda_language.h asks
//   whether a type is the same as one of three marker types, and we answer.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/AST/ExprCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lambdaTraits = {};

namespace {

/// Whether a function that the host runs encloses it, and no lambda for the device alone.
bool isDefinedInHostCode(const CXXRecordDecl &closure) {
  const auto *function = dyn_cast_or_null<FunctionDecl>(closure.getParentFunctionOrMethod());
  if (!function || llvm::is_contained({CUDAFunctionTarget::Device, CUDAFunctionTarget::Global},
                                      writtenSpaceOf(*function)))
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  return !method || !method->getParent()->isLambda() || isDefinedInHostCode(*method->getParent());
}

bool namesParameter(const Stmt *statement) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(statement);
  return (name && isa<ParmVarDecl>(name->getDecl())) ||
         (statement && llvm::any_of(statement->children(), namesParameter));
}

/// It must be written, and without the help of the parameters.
bool preservesReturnType(const CXXMethodDecl &call) {
  const QualType type = call.getDeclaredReturnType();
  if (const auto *computed = type.getNonReferenceType()->getAs<DecltypeType>())
    return !namesParameter(computed->getUnderlyingExpr());
  if (!type->getContainedAutoType())
    return true;
  // Where none is written, Clang supplies an `auto` that has no text.
  const SourceLocation start = call.getFunctionTypeLoc().getReturnLoc().getBeginLoc();
  return start.isValid() &&
         isLetter(*call.getASTContext().getSourceManager().getCharacterData(start)) &&
         type->getContainedAutoType()->getKeyword() == AutoTypeKeyword::Auto;
}

bool hasTrait(QualType type, StringRef marker) {
  const CXXRecordDecl *closure = type->getAsCXXRecordDecl();
  if (!closure || !closure->isLambda() || !isDefinedInHostCode(*closure))
    return false;
  const CXXMethodDecl &call = *closure->getLambdaCallOperator();
  if (marker == "host_device")
    return writtenSpaceOf(call) == CUDAFunctionTarget::HostDevice;
  return writtenSpaceOf(call) == CUDAFunctionTarget::Device &&
         (marker == "device" || preservesReturnType(call));
}

using CreateTrait = TypeTraitExpr *(*)(const ASTContext &, QualType, SourceLocation, TypeTrait,
                                       ArrayRef<TypeSourceInfo *>, SourceLocation, bool);

} // namespace

REPLACE_IN_CLANG(createTrait, CreateTrait(&TypeTraitExpr::Create),
                 "_ZN5clang13TypeTraitExpr6CreateERKNS_10ASTContextENS_8QualTypeENS_"
                 "14SourceLocationENS_9TypeTraitEN4llvm8ArrayRefIPNS_14TypeSourceInfoEEES5_b");

TypeTraitExpr *createTrait(const ASTContext &context, QualType result, SourceLocation start,
                           TypeTrait trait, ArrayRef<TypeSourceInfo *> types, SourceLocation end,
                           bool value) {
  if (trait == BTT_IsSame && context.getLangOpts().CUDA)
    if (const CXXRecordDecl *marker = types.front()->getType()->getAsCXXRecordDecl();
        marker && marker->getIdentifier())
      if (StringRef name = marker->getName();
          name.consume_front("__opencuda_lambda_for_") && lambdaTraits.isOn())
        value = hasTrait(types.back()->getType(), name);
  return createTraitInClang(context, result, start, trait, types, end, value);
}

} // namespace opencuda::mend
