// Clang: maps a data member of a has_device_addr clause from the host, as a part of its object.
// Right: the region uses the item at the address that it already has. A pointer of ours takes that
//   address into the region, which reaches the member through it.
// Test: tests/programs/openmp/host_device_addresses.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Expressions.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend hasDeviceAddr = {};

/// Clang does not install the headers of its code generator.
struct FunctionGenerator;
void generateVariable(FunctionGenerator &, const VarDecl &) asm(
    "_ZN5clang7CodeGen15CodeGenFunction11EmitVarDeclERKNS_7VarDeclE");

namespace {

using Components = OMPClauseMappableExprCommon::MappableExprComponentList;

/// Our pointer, which is declared just before its directive's region.
struct Carrier {
  const ValueDecl *member;
  VarDecl *pointer;
  /// For a member that is a pointer. Otherwise it points at the member.
  bool isCopy;

  /// The directive's region, if `context` is inside it.
  const DeclContext *regionAround(const DeclContext *context) const {
    const Decl *next = pointer;
    while (next && !isa<CapturedDecl>(next))
      next = next->getNextDeclInContext();
    const auto *region = cast_or_null<CapturedDecl>(next);
    return region && region->Encloses(context) ? region : nullptr;
  }
};

thread_local std::vector<Carrier> carriers;

const Carrier *carrierOf(const ValueDecl *variable) {
  const auto found = llvm::find_if(carriers, [&](auto &each) { return each.pointer == variable; });
  return found == carriers.end() ? nullptr : &*found;
}

/// Where the parser last named a data member, which for a list item is around its directive.
thread_local DeclContext *lastMemberContext;

/// `place` is the member, or its private copy in an enclosing construct.
Expr *declareCarrier(const FieldDecl *member, Expr *place) {
  ASTContext &context = member->getASTContext();
  const SourceLocation location = place->getExprLoc();
  const Expressions make(context, location);
  const bool isCopy = place->getType()->isPointerType();
  Expr *address = isCopy ? make.valueOf(place) : make.addressOf(place);
  auto *pointer = VarDecl::Create(context, lastMemberContext, location, location,
                                  member->getIdentifier(), address->getType(), nullptr, SC_None);
  pointer->setImplicit();
  pointer->setInit(address);
  pointer->markUsed(context);
  lastMemberContext->addHiddenDecl(pointer);
  if (carriers.empty())
    context.AddDeallocation([](void *) { carriers.clear(); }, nullptr);
  carriers.push_back({member, pointer, isCopy});
  return make.nameOf(pointer);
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
REPLACE_IN_CLANG(namePrivateCopy, &SemaOpenMP::getOpenMPCapturedExpr,
                 "_ZN5clang10SemaOpenMP21getOpenMPCapturedExprEPNS_7VarDeclENS_13ExprValueKindENS_"
                 "14ExprObjectKindENS_14SourceLocationE");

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
    // A pointer that use_device_addr has already made private is passed as it should be.
    const bool isPointer = base->getType().getNonReferenceType()->isPointerType();
    if (member && isa<DeclRefExpr>(item) && (isa<MemberExpr>(place) || !isPointer)) {
      item = declareCarrier(member, place);
    } else {
      keptVariables.push_back(variable);
      keptLists.push_back(components);
    }
  }
  return makeHasDeviceAddrInClang(context, locations, items, keptVariables, keptLists);
}

VarDecl *findPrivateCopy(SemaOpenMP &sema, ValueDecl *variable, bool checksScopes, unsigned stop) {
  VarDecl *copy = findPrivateCopyInClang(sema, variable, checksScopes, stop);
  if (isa<FieldDecl>(variable))
    lastMemberContext = sema.SemaRef.CurContext;
  for (const Carrier &carrier : carriers)
    if (carrier.member == variable)
      if (const DeclContext *region = carrier.regionAround(sema.SemaRef.CurContext))
        return copy && region->Encloses(copy->getDeclContext()) ? copy : carrier.pointer;
  return copy;
}

ExprResult namePrivateCopy(SemaOpenMP &sema, VarDecl *copy, ExprValueKind valueKind,
                           ExprObjectKind objectKind, SourceLocation location) {
  const Carrier *carrier = carrierOf(copy);
  if (!carrier)
    return namePrivateCopyInClang(sema, copy, valueKind, objectKind, location);
  Expr *pointer = sema.SemaRef.BuildDeclRefExpr(copy, copy->getType(), VK_LValue, location);
  return carrier->isCopy ? pointer : sema.SemaRef.CreateBuiltinUnaryOp(location, UO_Deref, pointer);
}

/// Naming a member captures `this`, and Clang would map all of the object, which may itself be on
/// the device. So the clause gets this[:0].
static OMPClause *withEmptyObject(OMPHasDeviceAddrClause &clause,
                                  const OMPExecutableDirective &directive) {
  const CapturedStmt &region = *directive.getCapturedStmt(llvm::omp::OMPD_target);
  const auto *object = llvm::find_if(region.capture_inits(), llvm::IsaAndPresentPred<CXXThisExpr>);
  if (object == region.capture_init_end() || llvm::is_contained(clause.all_decls(), nullptr))
    return &clause;
  llvm::SmallVector<ValueDecl *> variables = {nullptr};
  llvm::SmallVector<Components> lists(1);
  const Expressions make(region.getCapturedDecl()->getASTContext(), clause.getBeginLoc());
  lists.front().emplace_back(make.section(*object, make.number(0)), nullptr, false);
  for (const auto [variable, components, mapper] : clause.component_lists()) {
    variables.push_back(const_cast<ValueDecl *>(variable));
    lists.emplace_back(components);
  }
  return makeHasDeviceAddrInClang(make.context,
                                  {clause.getBeginLoc(), clause.getLParenLoc(), clause.getEndLoc()},
                                  llvm::to_vector(clause.varlist()), variables, lists);
}

static void generateCarriers(FunctionGenerator &function, const OMPExecutableDirective &directive) {
  for (OMPClause *const &clause : directive.clauses()) {
    auto *addresses = dyn_cast<OMPHasDeviceAddrClause>(clause);
    if (!addresses)
      continue;
    bool hasCarrier = false;
    for (const Expr *item : addresses->varlist())
      if (const auto *name = dyn_cast<DeclRefExpr>(item); name && carrierOf(name->getDecl())) {
        generateVariable(function, *cast<VarDecl>(name->getDecl()));
        hasCarrier = true;
      }
    if (hasCarrier && !usesThis(&directive))
      const_cast<OMPClause *&>(clause) = withEmptyObject(*addresses, directive);
  }
}

using GenerateDirective = void (*)(FunctionGenerator &, const OMPExecutableDirective &);

/// The numbers are the lengths of the function's and the directive's names.
#define WITH_CARRIERS(kind, functionLength, directiveLength)                                       \
  REPLACE_IN_CLANG(generate##kind, GenerateDirective(),                                            \
                   "_ZN5clang7CodeGen15CodeGenFunction" #functionLength "EmitOMP" #kind            \
                   "DirectiveERKNS_" #directiveLength "OMP" #kind "DirectiveE");                   \
  void generate##kind(FunctionGenerator &function, const OMPExecutableDirective &directive) {      \
    generateCarriers(function, directive);                                                         \
    generate##kind##InClang(function, directive);                                                  \
  }

WITH_CARRIERS(Target, 22, 18)
WITH_CARRIERS(TargetSimd, 26, 22)
WITH_CARRIERS(TargetParallel, 30, 26)
WITH_CARRIERS(TargetParallelFor, 33, 29)
WITH_CARRIERS(TargetParallelForSimd, 37, 33)
WITH_CARRIERS(TargetParallelGenericLoop, 41, 37)
WITH_CARRIERS(TargetTeams, 27, 23)
WITH_CARRIERS(TargetTeamsGenericLoop, 38, 34)
WITH_CARRIERS(TargetTeamsDistribute, 37, 33)
WITH_CARRIERS(TargetTeamsDistributeSimd, 41, 37)
WITH_CARRIERS(TargetTeamsDistributeParallelFor, 48, 44)
WITH_CARRIERS(TargetTeamsDistributeParallelForSimd, 52, 48)

} // namespace opencuda::mend
