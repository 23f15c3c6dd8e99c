// Clang: maps the member `d` along with s.d[:n] if `s` is a variable, but not for p->d[:n], nor for
//   a[0].d[:n] beside another member of a[0], nor rows[i] for rows[i][:n]. The region then reads
//   the pointer from outside what it got.
// Right: a region that may read such a pointer maps it too. If it lies in a data member of `this`
//   or behind a reference member, and no item does, that member is mapped whole, as `s` is.
// Test: tests/programs/openmp/base_pointers.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ImplicitMaps.h"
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

bool isElement(Path path) { return isa<ArraySubscriptExpr, UnaryOperator>(itemOf(path)); }

bool isSame(const ASTContext &context, Path first, Path second) {
  if (first.empty() || second.empty())
    return first.empty() && second.empty();
  // A member may have been given another type, so only its object is compared in full.
  if (isMember(first.front()) && isMember(second.front()))
    return first.front().getAssociatedDeclaration() == second.front().getAssociatedDeclaration() &&
           isSame(context, first.drop_front(), second.drop_front());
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

/// Whether both are single elements, which are written differently.
bool isOtherElement(const ASTContext &context, Path other, Path element) {
  return isElement(other) && isElement(element) && other.size() == element.size() &&
         !isSame(context, other, element);
}

/// Whether the path starts at a member of `this`, of which the items map other members, but not
/// all.
bool isInPartialThis(Path path, ArrayRef<Path> items) {
  const auto rootOf = [](Path each) { return each.back().getAssociatedDeclaration(); };
  return isMember(path.back()) && llvm::all_of(items, rootOf) &&
         llvm::any_of(items, [&](Path item) {
           return isMember(item.back()) && rootOf(item) != rootOf(path);
         });
}

bool isLeftOut(const ASTContext &context, Path member, ArrayRef<Path> items) {
  if (llvm::any_of(member, [](const auto &part) {
        return isa<ArraySectionExpr>(part.getAssociatedExpression());
      }))
    return false;
  // A variable is mapped whole unless an item lies in it.
  bool isPartial = !pointerOf(member).empty() || isInPartialThis(member, items);
  for (const Path item : items) {
    if (!declaresSameEntity(item.back().getAssociatedDeclaration(),
                            member.back().getAssociatedDeclaration()) ||
        !isSame(context, pointerOf(item), pointerOf(member)))
      continue;
    if (!liesBeside(context, item, member) && !isOtherElement(context, item, member))
      return false;
    isPartial = true;
  }
  return isPartial;
}

/// `variable` is null for `this`, and `field` for a pointer that is an element.
bool mayRead(const OMPExecutableDirective &target, const VarDecl *variable, const Decl *field) {
  const CapturedStmt &region = *target.getCapturedStmt(llvm::omp::OMPD_target);
  return (variable ? region.capturesVariable(variable)
                   : llvm::any_of(region.captures(),
                                  std::mem_fn(&CapturedStmt::Capture::capturesThis))) &&
         (!field || contains(target.getRawStmt(), [&](const Stmt &code) {
           const auto *member = dyn_cast<MemberExpr>(&code);
           return member ? member->getMemberDecl() == field : callsProgram(code);
         }));
}

bool isReference(Path path) {
  return isMember(path.front()) &&
         path.front().getAssociatedDeclaration()->getType()->isReferenceType();
}

/// The members that hold the pointer as a variable would, outermost first.
llvm::SmallVector<Path> holdersOf(Path pointer) {
  llvm::SmallVector<Path> holders;
  for (size_t size = pointerOf(pointer).size() + 1; size < pointer.size(); ++size)
    if (const Path part = pointer.take_back(size);
        isReference(part) || (size == 1 && isMember(part.front())))
      holders.push_back(part);
  return holders;
}

bool liesIn(const ASTContext &context, Path item, Path holder) {
  return item.size() >= holder.size() && pointerOf(item).size() < holder.size() &&
         isSame(context, item.take_back(holder.size()), holder);
}

/// Maps what the reference leads to, in an object that is mapped whole.
void mapReferent(ImplicitMaps &maps, MemberExpr &reference) {
  const Expressions &make = maps.make;
  maps.mapObjectAt(make.addressOf(&reference), OMPC_MAP_tofrom);
  maps.attachPointerAt(reference.isArrow() ? reference.getBase()
                                           : make.addressOf(reference.getBase()),
                       static_cast<int>(make.context.getFieldOffset(reference.getMemberDecl()) /
                                        make.context.getTypeSize(make.context.VoidPtrTy)));
}

} // namespace

void mapBasePointers(const OMPExecutableDirective &target) {
  if (!basePointers.isOn())
    return;
  llvm::SmallVector<Path> items;
  for (const auto *clause : target.getClausesOfKind<OMPMapClause>())
    for (const auto list : clause->component_lists())
      items.push_back(std::get<1>(list));

  ImplicitMaps maps{target};
  for (const Path item : llvm::to_vector(items)) {
    ValueDecl *root = item.back().getAssociatedDeclaration();
    if (!root)
      continue;
    auto *variable = dyn_cast<VarDecl>(root);
    const ASTContext &context = root->getASTContext();
    const auto add = [&](Path part, OpenMPMapClauseKind type) {
      items.push_back(part);
      MapItems map = {{itemOf(part)}, {variable}, {}, {nullptr}};
      map.lists.emplace_back(part);
      stepPastReferences(context, map);
      maps.added.push_back(makeMapClause(context, map, type));
    };
    for (Path pointer = pointerOf(item); !pointer.empty(); pointer = pointerOf(pointer)) {
      const auto *member = dyn_cast<MemberExpr>(itemOf(pointer));
      if ((!member && !isElement(pointer)) ||
          !mayRead(target, variable, member ? member->getMemberDecl() : nullptr))
        continue;
      for (const Path holder : holdersOf(pointer)) {
        if (llvm::any_of(items, [&](Path other) { return liesIn(context, other, holder); }))
          continue;
        if (isLeftOut(context, holder, items)) {
          add(holder, OMPC_MAP_tofrom);
        } else if (isReference(holder)) {
          items.push_back(holder);
          mapReferent(maps, *cast<MemberExpr>(itemOf(holder)));
        }
      }
      if (isLeftOut(context, pointer, items))
        add(pointer, OMPC_MAP_to);
    }
  }
  if (maps.added.empty())
    return;
  llvm::SmallVector<OMPClause *> clauses(target.clauses());
  clauses.append(maps.added);
  setClauses(maps.make.context, target, clauses);
}

} // namespace opencuda::mend
