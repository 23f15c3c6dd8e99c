// Clang: refuses `long double` in device code, because the GPU has no such type.
// Right: it is the host's type, and offload/codegen computes with it in software.
// Test: tests/programs/openmp/long_double.cpp
#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

namespace {

/// Most of Clang asks the host for the type's format, but `++` and `--` ask the device.
Consumer useHostFormat(CompilerInstance &compiler) {
  if (const TargetInfo *host = compiler.getAuxTarget();
      host && compiler.getLangOpts().OpenMPIsTargetDevice)
    compiler.getTarget().LongDoubleFormat = host->LongDoubleFormat;
  return nullptr;
}

} // namespace

extern const Mend longDoubles = {.watch = useHostFormat};

REPLACE_IN_CLANG(
    checkType, &Sema::checkTypeSupport,
    "_ZN5clang4Sema16checkTypeSupportENS_8QualTypeENS_14SourceLocationEPNS_9ValueDeclE");

void checkType(Sema &sema, QualType type, SourceLocation place, ValueDecl *declaration) {
  ASTContext &context = sema.getASTContext();
  if (!sema.getLangOpts().isTargetDevice() || type.isNull() || !longDoubles.isOn() ||
      &context.getFloatTypeSemantics(context.LongDoubleTy) != &llvm::APFloat::x87DoubleExtended())
    return checkTypeInClang(sema, type, place, declaration);

  // Clang looks no deeper than a function's result and parameters.
  SmallVector<QualType> parts = {type};
  if (const auto *function = dyn_cast<FunctionType>(type))
    parts = {function->getReturnType()};
  if (const auto *prototype = dyn_cast<FunctionProtoType>(type))
    llvm::append_range(parts, prototype->param_types());
  const auto isLongDouble = [](QualType part) {
    return part->isSpecificBuiltinType(BuiltinType::LongDouble);
  };
  if (llvm::none_of(parts, isLongDouble))
    return checkTypeInClang(sema, type, place, declaration);
  for (const QualType part : parts)
    if (!isLongDouble(part))
      checkTypeInClang(sema, part, place, declaration);
}

} // namespace opencuda::mend
