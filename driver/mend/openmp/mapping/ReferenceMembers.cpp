// Clang: maps a data member that is a reference as if it were the first thing in its object. The
//   device's address overwrites another member, and the reference keeps the host's.
// Right: the reference itself is attached. Clang does so if the item goes on after the member, so
//   the item gets one more step, which leads nowhere.
// Test: tests/programs/openmp/host_member_sections.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend referenceMembers = {};

namespace {

using Component = OMPClauseMappableExprCommon::MappableComponent;
using Components = OMPClauseMappableExprCommon::MappableExprComponentList;

MemberExpr *asReferenceMember(const Component &component) {
  auto *member = dyn_cast<MemberExpr>(component.getAssociatedExpression());
  return member && member->getMemberDecl()->getType()->isReferenceType() ? member : nullptr;
}

/// Has an item that is a pointer member pass for an integer. Returns the member as it is then.
MemberExpr *hidePointer(const ASTContext &context, Components &components, MemberExpr *member) {
  if (!member->getType()->isPointerType())
    return member;
  member = MemberExpr::CreateImplicit(context, member->getBase(), member->isArrow(),
                                      member->getMemberDecl(), context.getUIntPtrType(), VK_LValue,
                                      OK_Ordinary);
  components.front() = Component(member, components.front().getAssociatedDeclaration(), false);
  return member;
}

void addStep(const ASTContext &context, Components &components, MemberExpr *member) {
  // A step after a pointer would be taken to go through it.
  member = hidePointer(context, components, member);
  const SourceLocation location = member->getExprLoc();
  components.insert(components.begin(),
                    Component(new (context) ParenExpr(location, location, member), nullptr, false));
}

/// For a region, the generator would map the pointer of a section itself, and without the step.
void mapPointerOfSection(const ASTContext &context, ValueDecl *variable, const Components &item) {
  Directive *directive = currentDirective();
  const auto *pointer = llvm::find_if(llvm::drop_begin(item), [](const Component &component) {
    return component.getAssociatedExpression()->getType()->isPointerType();
  });
  if (pointer == item.end() || !asReferenceMember(*pointer) || !directive ||
      !isOpenMPTargetExecutionDirective(directive->kind) ||
      directive->context->isDependentContext())
    return;
  Components components(pointer, item.end());
  addStep(context, components, asReferenceMember(*pointer));
  directive->added.push_back(makeMapClause(
      context, {{pointer->getAssociatedExpression()}, {variable}, {components}, {nullptr}},
      OMPC_MAP_to));
}

} // namespace

void stepPastReferences(const ASTContext &context, MapItems &clause) {
  for (auto [variable, components] : llvm::zip(clause.variables, clause.lists)) {
    if (components.empty() || !referenceMembers.isOn())
      continue;
    mapPointerOfSection(context, variable, components);
    if (MemberExpr *member = asReferenceMember(components.front()))
      addStep(context, components, member);
    // Clang does not attach a reference if the next step is a pointer.
    else if (auto *last = dyn_cast<MemberExpr>(components.front().getAssociatedExpression());
             last && components.size() > 1 && asReferenceMember(components[1]))
      hidePointer(context, components, last);
  }
}

} // namespace opencuda::mend
