// Clang: maps a member of a virtual base without the object's pointer to its virtual table, through
//   which the device finds that member.
// Right: the pointer is mapped too, as if it were one more member.
// Test: tests/programs/openmp/indirect_data.cpp
#include "driver/mend/openmp/mapping/VirtualBases.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ExprCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend virtualBases = {};

namespace {

/// An item and the expressions that it is a part of, down to its variable.
using Path = OMPClauseMappableExprCommon::MappableExprComponentListRef;

/// The object, or the pointer to it, whose table tells where the member is; or null.
Expr *objectWithTable(Path path) {
  auto *member = dyn_cast<MemberExpr>(path.front().getAssociatedExpression());
  for (Expr *base = member ? member->getBase()->IgnoreParens() : nullptr;
       auto *conversion = dyn_cast_or_null<CastExpr>(base);
       base = conversion->getSubExpr()->IgnoreParens())
    if (llvm::any_of(conversion->path(), std::mem_fn(&CXXBaseSpecifier::isVirtual)))
      return conversion->getSubExpr();
  return nullptr;
}

/// ((struct { uintptr_t table; } *)&object)->table
MemberExpr *tablePointerOf(ASTContext &context, Expr *object) {
  const Expressions make(context, object->getExprLoc());
  RecordDecl *start = context.buildImplicitRecord("__opencuda_dynamic_object");
  start->startDefinition();
  auto *field =
      FieldDecl::Create(context, start, make.location, make.location, &context.Idents.get("table"),
                        context.getUIntPtrType(), nullptr, nullptr, /*Mutable=*/false, ICIS_NoInit);
  field->setAccess(AS_public);
  start->addDecl(field);
  start->completeDefinition();
  if (object->getType()->isPointerType())
    object = make.subscript(object, make.number(0));
  MemberExpr *pointer = MemberExpr::CreateImplicit(
      context, make.addressAs(context.getCanonicalTagType(start), object), /*IsArrow=*/true, field,
      field->getType(), VK_LValue, OK_Ordinary);
  pointer->setMemberLoc(make.location);
  return pointer;
}

/// Whether one of the items holds the whole object that `member` is a part of.
bool isObjectMapped(Path member, ArrayRef<Path> items) {
  const auto declarationOf = [](const auto &part) { return part.getAssociatedDeclaration(); };
  return llvm::any_of(items, [&](Path item) {
    return item.size() < member.size() &&
           llvm::equal(llvm::map_range(item, declarationOf),
                       llvm::map_range(member.take_back(item.size()), declarationOf)) &&
           !item.front().getAssociatedExpression()->getType()->isPointerType();
  });
}

} // namespace

void mapTablePointers(const OMPExecutableDirective &directive) {
  if (!directive.hasClausesOfKind<OMPMapClause>() || !virtualBases.isOn())
    return;
  llvm::SmallVector<Path> items;
  for (const auto *clause : directive.getClausesOfKind<OMPMapClause>())
    for (const auto list : clause->component_lists())
      if (!std::get<1>(list).empty())
        items.push_back(std::get<1>(list));

  ASTContext &context = directive.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext();
  llvm::SmallVector<OMPClause *> clauses(directive.clauses());
  for (const Path item : items)
    for (Path member = item; !member.empty(); member = member.drop_front()) {
      // A pointer that only leads to the item is not mapped by it.
      if (member.size() < item.size() &&
          member.front().getAssociatedExpression()->getType()->isPointerType())
        break;
      Expr *object = objectWithTable(member);
      if (!object || isObjectMapped(member, items))
        continue;
      MemberExpr *pointer = tablePointerOf(context, object);
      auto *variable = dyn_cast_or_null<VarDecl>(member.back().getAssociatedDeclaration());
      MapItems map = {{pointer}, {variable}, {}, {nullptr}};
      map.lists.emplace_back(member).front() =
          Path::value_type(pointer, pointer->getMemberDecl(), false);
      clauses.push_back(makeMapClause(context, map, OMPC_MAP_to));
    }
  if (clauses.size() > directive.getNumClauses())
    setClauses(context, directive, clauses);
}

} // namespace opencuda::mend
