// Clang: makes va_list a pointer in the device pass, and something larger on the host, so the
//   members that follow one in a structure lie elsewhere on the device.
// Right: mapped data has one layout. The device's calls need their own va_list, so it is padded.
// Test: tests/programs/openmp/va_list_members.cpp
#include "driver/mend/Mend.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend argumentLists = {};

namespace {

/// How many va_lists make up `type`. Only its spelling tells one from a pointer.
uint64_t countLists(QualType type, const ASTContext &tree) {
  if (const ConstantArrayType *array = tree.getAsConstantArrayType(type))
    return array->getZExtSize() * countLists(array->getElementType(), tree);
  const auto *name = type->getAs<TypedefType>();
  if (!name)
    return 0;
  return name->getDecl() == tree.getBuiltinVaListDecl() ? 1 : countLists(name->desugar(), tree);
}

uint64_t bitsOfList(const TargetInfo &host) {
  switch (host.getBuiltinVaListKind()) {
  case TargetInfo::X86_64ABIBuiltinVaList:
    return 192;
  case TargetInfo::AArch64ABIBuiltinVaList:
    return 256;
  default:
    return host.getPointerWidth(LangAS::Default);
  }
}

/// A bit-field with no name takes no initialiser.
FieldDecl *makePadding(FieldDecl &list, unsigned bits) {
  ASTContext &tree = list.getASTContext();
  const SourceLocation at = list.getLocation();
  const llvm::APSInt value = tree.MakeIntValue(bits, tree.IntTy);
  const QualType type = tree.getBitIntType(/*Unsigned=*/true, bits);
  FieldDecl *padding = FieldDecl::Create(
      tree, list.getParent(), at, at, nullptr, type, tree.getTrivialTypeSourceInfo(type, at),
      ConstantExpr::Create(tree, IntegerLiteral::Create(tree, value, tree.IntTy, at),
                           APValue(value)),
      /*Mutable=*/false, ICIS_NoInit);
  padding->setAccess(list.getAccess());
  padding->setImplicit();
  return padding;
}

void padLists(RecordDecl &record, const TargetInfo &host) {
  const ASTContext &tree = record.getASTContext();
  bool isPadded = false;
  for (FieldDecl *field : llvm::to_vector(record.fields())) {
    // A member can only be added at the end.
    if (isPadded) {
      record.removeDecl(field);
      record.addDecl(field);
    }
    const uint64_t onHost = countLists(field->getType(), tree) * bitsOfList(host);
    if (onHost == 0 || onHost == tree.getTypeSize(field->getType()))
      continue;
    const uint64_t missing =
        record.isUnion() ? onHost : onHost - tree.getTypeSize(field->getType());
    record.addDecl(makePadding(*field, missing));
    isPadded = true;
  }
}

} // namespace

REPLACE_IN_CLANG(endFields, &Sema::ActOnFields,
                 "_ZN5clang4Sema11ActOnFieldsEPNS_5ScopeENS_14SourceLocationEPNS_"
                 "4DeclEN4llvm8ArrayRefIS5_EES3_S3_RKNS_20ParsedAttributesViewE");

void endFields(Sema &sema, Scope *scope, SourceLocation location, Decl *owner,
               ArrayRef<Decl *> fields, SourceLocation open, SourceLocation close,
               const ParsedAttributesView &attributes) {
  // The fields of a lambda or a region are matched with its captures by position.
  if (auto *record = dyn_cast<RecordDecl>(owner);
      record && sema.getLangOpts().OpenMPIsTargetDevice && sema.Context.getAuxTargetInfo() &&
      !record->isImplicit() && !record->isDependentContext() && !record->isInvalidDecl() &&
      argumentLists.isOn())
    padLists(*record, *sema.Context.getAuxTargetInfo());
  endFieldsInClang(sema, scope, location, owner, fields, open, close, attributes);
}

} // namespace opencuda::mend
