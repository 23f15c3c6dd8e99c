// Clang: maps a data member of a has_device_addr clause from the host, as a part of its object.
//   Under defaultmap, a region gets the host's address of a pointer that is in is_device_ptr, or
//   whose section is in has_device_addr. It takes rows[0][:n] to say that `rows` is on the device.
// Right: the region uses the item at the address that it already has. It reaches a member through a
//   variable of ours.
// Test: tests/programs/openmp/host_device_addresses.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend hasDeviceAddr = {};

namespace {

using Components = OMPClauseMappableExprCommon::MappableExprComponentList;

/// Our variable, which is declared just before its directive's region. For a section of a pointer
/// it is a copy of the member, and otherwise a reference to it.
struct Carrier {
  const ValueDecl *member;
  VarDecl *variable;

  /// The directive's region, if `context` is inside it.
  const DeclContext *regionAround(const DeclContext *context) const {
    const Decl *next = variable;
    while (next && !isa<CapturedDecl>(next))
      next = next->getNextDeclInContext();
    const auto *region = cast_or_null<CapturedDecl>(next);
    return region && region->Encloses(context) ? region : nullptr;
  }
};

thread_local std::vector<Carrier> carriers;

const Carrier *carrierOf(const ValueDecl *variable) {
  const auto found = llvm::find_if(carriers, [&](auto &each) { return each.variable == variable; });
  return found == carriers.end() ? nullptr : &*found;
}

/// Where the parser last named a data member, which for a list item is around its directive.
thread_local DeclContext *lastMemberContext;

/// The items of the clause that is being made. Clang drops the section of a data member.
thread_local ArrayRef<Expr *> itemsAsWritten;

bool hasSection(const Expr *place) {
  return llvm::any_of(itemsAsWritten, [place](const Expr *item) {
    return isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParens()) &&
           variableOf(item) == variableOf(place);
  });
}

/// `place` is the member, or its private copy in an enclosing construct.
Expr *declareCarrier(const FieldDecl *member, Expr *place) {
  ASTContext &context = member->getASTContext();
  const SourceLocation location = place->getExprLoc();
  const Expressions make(context, location);
  const bool isCopy = place->getType()->isPointerType() && hasSection(place);
  auto *variable =
      VarDecl::Create(context, lastMemberContext, location, location, member->getIdentifier(),
                      isCopy ? place->getType().getUnqualifiedType()
                             : context.getLValueReferenceType(place->getType()),
                      nullptr, SC_None);
  variable->setImplicit();
  // A reduction would refuse a reference whose value it sees to be a private copy.
  auto *hidden =
      new (context) OpaqueValueExpr(location, place->getType(), VK_LValue, OK_Ordinary, place);
  hidden->setIsUnique(true);
  variable->setInit(isCopy ? make.valueOf(place) : hidden);
  variable->markUsed(context);
  lastMemberContext->addHiddenDecl(variable);
  if (carriers.empty())
    context.AddDeallocation([](void *) { carriers.clear(); }, nullptr);
  carriers.push_back({member, variable});
  return make.nameOf(variable);
}

/// As rows[0][:n] does. The variable is then no part of the item, and is mapped as usual.
bool followsStoredPointer(const Expr *item) {
  if (!isa<ArraySectionExpr, ArraySubscriptExpr>(item))
    return false;
  const Expr *base = cast<Expr>(*item->child_begin())->IgnoreParenImpCasts();
  return !isa<DeclRefExpr>(base) && (ArraySectionExpr::getBaseOriginalType(base)->isPointerType() ||
                                     followsStoredPointer(base));
}

bool usesThis(const Stmt *statement) {
  if (const auto *region = dyn_cast_or_null<CapturedStmt>(statement))
    return usesThis(region->getCapturedStmt());
  if (const auto *directive = dyn_cast_or_null<OMPExecutableDirective>(statement))
    for (const OMPClause *clause : directive->clauses())
      if (llvm::any_of(clause->children(), usesThis))
        return true;
  if (const auto *name = dyn_cast_or_null<DeclRefExpr>(statement))
    if (const auto *standIn = dyn_cast<OMPCapturedExprDecl>(name->getDecl()))
      return usesThis(standIn->getInit());
  return statement &&
         (isa<CXXThisExpr>(statement) || llvm::any_of(statement->children(), usesThis));
}

} // namespace

REPLACE_IN_CLANG(makeHasDeviceAddr, &OMPHasDeviceAddrClause::Create,
                 "_ZN5clang22OMPHasDeviceAddrClause6CreateERKNS_10ASTContextERKNS_"
                 "15OMPVarListLocTyEN4llvm8ArrayRefIPNS_4ExprEEENS8_IPNS_9ValueDeclEEENS8_INS7_"
                 "11SmallVectorINS_27OMPClauseMappableExprCommon17MappableComponentELj8EEEEE");
REPLACE_IN_CLANG(findPrivateCopy, &SemaOpenMP::isOpenMPCapturedDecl,
                 "_ZN5clang10SemaOpenMP20isOpenMPCapturedDeclEPNS_9ValueDeclEbj");

REPLACE_IN_CLANG(checkHasDeviceAddr, &SemaOpenMP::ActOnOpenMPHasDeviceAddrClause,
                 "_ZN5clang10SemaOpenMP30ActOnOpenMPHasDeviceAddrClauseEN4llvm8ArrayRefIPNS_"
                 "4ExprEEERKNS_15OMPVarListLocTyE");

OMPClause *checkHasDeviceAddr(SemaOpenMP &sema, ArrayRef<Expr *> items,
                              const OMPVarListLocTy &locations) {
  const llvm::SaveAndRestore outer(itemsAsWritten, items);
  return checkHasDeviceAddrInClang(sema, items, locations);
}

/// The generator goes by the lists of components, so a member that has none is not mapped.
OMPHasDeviceAddrClause *makeHasDeviceAddr(const ASTContext &context,
                                          const OMPVarListLocTy &locations,
                                          ArrayRef<Expr *> written, ArrayRef<ValueDecl *> variables,
                                          ArrayRef<Components> lists) {
  // In a template, some items may have no list.
  if (!hasDeviceAddr.isOn() || written.size() != lists.size())
    return makeHasDeviceAddrInClang(context, locations, written, variables, lists);
  llvm::SmallVector<Expr *> items(written);
  llvm::SmallVector<ValueDecl *> keptVariables;
  llvm::SmallVector<Components> keptLists;
  for (auto [item, variable, components] : llvm::zip(items, variables, lists)) {
    const ValueDecl *base = components.back().getAssociatedDeclaration();
    Expr *place = components.back().getAssociatedExpression();
    const auto *member = dyn_cast<FieldDecl>(base);
    if (member && isa<DeclRefExpr>(item)) {
      item = declareCarrier(member, place);
      if (!variableOf(item)->getType()->isReferenceType())
        continue;
      // Sema must know the reference as an item, or the region would capture its value.
      currentDirective()->sema.ActOnOpenMPHasDeviceAddrClause(item, locations);
      keptVariables.push_back(cast<DeclRefExpr>(item)->getDecl());
      keptLists.emplace_back().emplace_back(item, keptVariables.back(), /*IsNonContiguous=*/false);
    } else if (!followsStoredPointer(item)) {
      keptVariables.push_back(variable);
      keptLists.push_back(components);
    }
  }
  return makeHasDeviceAddrInClang(context, locations, items, keptVariables, keptLists);
}

VarDecl *findPrivateCopy(SemaOpenMP &sema, ValueDecl *variable, bool checksScopes, unsigned stop) {
  if (checksScopes && wouldOnlyLambdaCapture(variable))
    return nullptr;
  VarDecl *copy = findPrivateCopyInClang(sema, variable, checksScopes, stop);
  if (!copy)
    copy = copyOfReducedMember(variable);
  if (!copy && (mustCaptureReference(variable) || mustCaptureInTask(variable)))
    return cast<VarDecl>(variable);
  if (isa<FieldDecl>(variable))
    lastMemberContext = sema.SemaRef.CurContext;
  for (const Carrier &carrier : carriers)
    if (carrier.member == variable)
      if (const DeclContext *region = carrier.regionAround(sema.SemaRef.CurContext))
        return copy && region->Encloses(copy->getDeclContext()) ? copy : carrier.variable;
  return copy;
}

namespace {

/// Whether the item stands for a pointer's value, while the region has the pointer's address.
template <typename Clause> bool isCapturedWrongly(const Expr *item, const CapturedStmt &region) {
  // In has_device_addr, Sema leaves a load of the pointer in the place of its section.
  const auto *name = dyn_cast<DeclRefExpr>(item->IgnoreImpCasts());
  if (!name || !name->getType()->isPointerType() ||
      (std::is_same_v<Clause, OMPHasDeviceAddrClause> && item->isGLValue()))
    return false;
  return llvm::any_of(region.captures(), [name](const CapturedStmt::Capture &capture) {
    return capture.capturesVariable() &&
           declaresSameEntity(capture.getCapturedVar(), name->getDecl());
  });
}

/// The clause without such items, whose pointers are then mapped with their values. If naming a
/// member is all that captured `this`, the object may be on the device, and only this[:0] is
/// mapped.
template <typename Clause>
OMPClause *fittedToCaptures(Clause &clause, const CapturedStmt &region, bool isObjectUnused) {
  const Expressions make(region.getCapturedDecl()->getASTContext(), clause.getBeginLoc());
  llvm::SmallVector<ValueDecl *> variables;
  llvm::SmallVector<Components> lists;
  const auto *object = llvm::find_if(region.capture_inits(), llvm::IsaAndPresentPred<CXXThisExpr>);
  if (isObjectUnused && object != region.capture_init_end() &&
      !llvm::is_contained(clause.all_decls(), nullptr)) {
    variables.push_back(nullptr);
    lists.emplace_back().emplace_back(make.section(*object, make.number(0)), nullptr, false);
  }
  for (const auto [variable, components, mapper] : clause.component_lists()) {
    if (isCapturedWrongly<Clause>(components.back().getAssociatedExpression(), region))
      continue;
    variables.push_back(const_cast<ValueDecl *>(variable));
    lists.emplace_back(components);
  }
  const OMPVarListLocTy locations(clause.getBeginLoc(), clause.getLParenLoc(), clause.getEndLoc());
  if constexpr (std::is_same_v<Clause, OMPHasDeviceAddrClause>)
    return makeHasDeviceAddrInClang(make.context, locations, llvm::to_vector(clause.varlist()),
                                    variables, lists);
  else
    return Clause::Create(make.context, locations, llvm::to_vector(clause.varlist()), variables,
                          lists);
}

/// Returns whether the clause has any.
bool generateCarriers(FunctionGenerator &function, const OMPHasDeviceAddrClause &clause) {
  bool hasCarrier = false;
  for (const Expr *item : clause.varlist())
    if (const auto *name = dyn_cast<DeclRefExpr>(item); name && carrierOf(name->getDecl())) {
      generateVariable(function, *cast<VarDecl>(name->getDecl()));
      hasCarrier = true;
    }
  return hasCarrier;
}

} // namespace

void passDeviceAddresses(FunctionGenerator &function, const OMPExecutableDirective &directive) {
  if (!hasDeviceAddr.isOn())
    return;
  const CapturedStmt &region = *directive.getCapturedStmt(llvm::omp::OMPD_target);
  for (OMPClause *const &slot : directive.clauses()) {
    auto &clause = const_cast<OMPClause *&>(slot);
    if (auto *pointers = dyn_cast<OMPIsDevicePtrClause>(clause))
      clause = fittedToCaptures(*pointers, region, /*isObjectUnused=*/false);
    else if (auto *addresses = dyn_cast<OMPHasDeviceAddrClause>(clause))
      clause = fittedToCaptures(*addresses, region,
                                generateCarriers(function, *addresses) && !usesThis(&directive));
  }
}

} // namespace opencuda::mend
