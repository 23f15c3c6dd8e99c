// Clang: gives a wrong address under use_device_addr to a section of a reference to an array or of
//   a data member that is a pointer, and to a data member that the same construct maps.
// Right: each has the address of its copy on the device. The clause gets forms of these items that
//   the code generator does handle.
// Test: tests/programs/openmp/host_device_addresses.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/OpenMPClause.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend useDeviceAddr = {};

namespace {

using Component = OMPClauseMappableExprCommon::MappableComponent;
using Components = OMPClauseMappableExprCommon::MappableExprComponentList;

/// The generator takes a section for a pointer's unless the variable's own type is an array.
Expr *wholeIfReferenceToArray(Expr *item) {
  Expr *base = item->IgnoreParenImpCasts();
  while (isa<ArraySectionExpr, ArraySubscriptExpr>(base))
    base = (isa<ArraySectionExpr>(base) ? cast<ArraySectionExpr>(base)->getBase()
                                        : cast<ArraySubscriptExpr>(base)->getBase())
               ->IgnoreParenImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(base);
  return name && name->getDecl()->getType()->isReferenceType() && name->getType()->isArrayType()
             ? base
             : item;
}

/// Sema has put its reference to the member in the section's place, which the generator then takes
/// for the pointer itself.
Expr *withSectionOfPointer(Expr *item, const Components &components) {
  auto *standIn = dyn_cast<DeclRefExpr>(item);
  if (!standIn || !standIn->getType()->isPointerType() || components.size() == 1)
    return item;
  const Expressions make(standIn->getDecl()->getASTContext(), item->getExprLoc());
  return make.section(make.valueOf(item), make.number(0));
}

/// The generator would take the address from the member's map item, which has that of the object.
/// It does not match a member in parentheses with one, and looks the address up by itself.
void separateFromMaps(const ASTContext &context, Components &components) {
  Component &base = components.back();
  auto *member = dyn_cast<MemberExpr>(base.getAssociatedExpression());
  if (!member || (member->getType()->isPointerType() && components.size() > 1))
    return;
  base = Component(new (context) ParenExpr(member->getBeginLoc(), member->getEndLoc(), member),
                   base.getAssociatedDeclaration(), base.isNonContiguous());
}

} // namespace

REPLACE_IN_CLANG(makeUseDeviceAddr, &OMPUseDeviceAddrClause::Create,
                 "_ZN5clang22OMPUseDeviceAddrClause6CreateERKNS_10ASTContextERKNS_"
                 "15OMPVarListLocTyEN4llvm8ArrayRefIPNS_4ExprEEENS8_IPNS_9ValueDeclEEENS8_INS7_"
                 "11SmallVectorINS_27OMPClauseMappableExprCommon17MappableComponentELj8EEEEE");

OMPUseDeviceAddrClause *makeUseDeviceAddr(const ASTContext &context,
                                          const OMPVarListLocTy &locations,
                                          ArrayRef<Expr *> written, ArrayRef<ValueDecl *> variables,
                                          ArrayRef<Components> writtenLists) {
  llvm::SmallVector<Expr *> items(written);
  llvm::SmallVector<Components> lists(writtenLists);
  if (useDeviceAddr.isOn()) {
    llvm::transform(items, items.begin(), wholeIfReferenceToArray);
    // In a template, some items may have no list.
    if (items.size() == lists.size())
      for (auto [item, components] : llvm::zip(items, lists))
        item = withSectionOfPointer(item, components);
    for (Components &components : lists)
      separateFromMaps(context, components);
  }
  return makeUseDeviceAddrInClang(context, locations, items, variables, lists);
}

} // namespace opencuda::mend
