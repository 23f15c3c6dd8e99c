// Clang: maps the member `d` along with s.d[:n] if `s` is a variable, but not for p->d[:n], nor for
//   a[0].d[:n] beside another member of a[0]. The region then reads `d` from outside what it got.
// Right: a region that may read such a pointer maps it too.
// Test: tests/programs/openmp/base_pointers.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend basePointers = {};

namespace {

/// An item and the expressions that it is a part of, down to its variable.
using Path = OMPClauseMappableExprCommon::MappableExprComponentListRef;

Expr *itemOf(Path path) { return path.front().getAssociatedExpression(); }

/// The pointer through which the item is reached; empty if it lies in its variable.
Path pointerOf(Path path) {
  return path.drop_front().drop_until(
      [](const auto &part) { return part.getAssociatedExpression()->getType()->isPointerType(); });
}

bool isMember(const OMPClauseMappableExprCommon::MappableComponent &part) {
  return isa<MemberExpr>(part.getAssociatedExpression());
}

bool isSame(const ASTContext &context, Path first, Path second) {
  if (first.empty() || second.empty())
    return first.empty() && second.empty();
  llvm::FoldingSetNodeID one, other;
  itemOf(first)->Profile(one, context, /*Canonical=*/true);
  itemOf(second)->Profile(other, context, /*Canonical=*/true);
  return one == other;
}

/// Whether `other` lies in a member of the same object as `member`, and does not hold `member`.
bool liesBeside(const ASTContext &context, Path other, Path member) {
  const Path part = other.drop_until(isMember);
  if (part.size() <= pointerOf(other).size())
    return false;
  if (part.size() <= member.size() && isSame(context, part, member.take_back(part.size())))
    return false;
  const auto objectOf = [](Path path) {
    const Path object = path.drop_while(isMember), pointer = pointerOf(path);
    return object.size() > pointer.size() ? object : pointer;
  };
  return isSame(context, objectOf(part), objectOf(member));
}

bool isLeftOut(const ASTContext &context, Path member, ArrayRef<Path> items) {
  if (llvm::any_of(member, [](const auto &part) {
        return isa<ArraySectionExpr>(part.getAssociatedExpression());
      }))
    return false;
  // A variable is mapped whole unless an item lies in it.
  bool isPartial = !pointerOf(member).empty();
  for (const Path item : items) {
    if (!declaresSameEntity(item.back().getAssociatedDeclaration(),
                            member.back().getAssociatedDeclaration()) ||
        !isSame(context, pointerOf(item), pointerOf(member)))
      continue;
    if (!liesBeside(context, item, member))
      return false;
    isPartial = true;
  }
  return isPartial;
}

/// `variable` is null for `this`.
bool mayRead(const OMPExecutableDirective &target, const VarDecl *variable, const Decl *field) {
  const CapturedStmt &region = *target.getCapturedStmt(llvm::omp::OMPD_target);
  return (variable ? region.capturesVariable(variable)
                   : llvm::any_of(region.captures(),
                                  std::mem_fn(&CapturedStmt::Capture::capturesThis))) &&
         contains(target.getRawStmt(), [&](const Stmt &code) {
           const auto *member = dyn_cast<MemberExpr>(&code);
           return member ? member->getMemberDecl() == field : callsProgram(code);
         });
}

} // namespace

void mapBasePointers(const OMPExecutableDirective &target) {
  if (!basePointers.isOn())
    return;
  llvm::SmallVector<Path> items;
  for (const auto *clause : target.getClausesOfKind<OMPMapClause>())
    for (const auto list : clause->component_lists())
      items.push_back(std::get<1>(list));

  for (const Path item : llvm::to_vector(items)) {
    ValueDecl *root = item.back().getAssociatedDeclaration();
    if (!root)
      continue;
    auto *variable = dyn_cast<VarDecl>(root);
    const ASTContext &context = root->getASTContext();
    for (Path pointer = pointerOf(item); !pointer.empty(); pointer = pointerOf(pointer)) {
      const auto *member = dyn_cast<MemberExpr>(itemOf(pointer));
      if (!member || !isLeftOut(context, pointer, items) ||
          !mayRead(target, variable, member->getMemberDecl()))
        continue;
      items.push_back(pointer);
      MapItems map = {{itemOf(pointer)}, {variable}, {}, {nullptr}};
      map.lists.emplace_back(pointer);
      llvm::SmallVector<OMPClause *> clauses(target.clauses());
      clauses.push_back(makeMapClause(context, map, OMPC_MAP_to));
      setClauses(context, target, clauses);
    }
  }
}

} // namespace opencuda::mend
