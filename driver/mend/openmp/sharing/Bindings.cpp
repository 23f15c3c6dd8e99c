// Clang: refuses a structured binding in a directive's body or clauses.
// Right: it can be used as a variable can. In the directive its name means a reference to it, which
//   is declared just before.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend bindings = {};

namespace {

/// Those of the function whose names mean them here.
llvm::SmallVector<BindingDecl *> visibleBindings(Sema &sema, Scope &innermost) {
  llvm::SmallVector<BindingDecl *> found;
  for (const Scope *scope = &innermost; scope && scope->getFnParent(); scope = scope->getParent())
    for (Decl *declaration : scope->decls())
      if (auto *binding = dyn_cast<BindingDecl>(declaration);
          binding && sema.LookupSingleName(&innermost, binding->getDeclName(), {},
                                           Sema::LookupOrdinaryName) == binding)
        found.push_back(binding);
  // A scope's declarations are in the order of their addresses, and builds must repeat.
  llvm::sort(found,
             [](const Decl *a, const Decl *b) { return a->getLocation() < b->getLocation(); });
  return found;
}

/// No reference can be bound to a bit-field, and a pack would need many.
bool canBeReferredTo(const BindingDecl &binding) {
  return !binding.isInvalidDecl() && !binding.getType().isNull() && !binding.isParameterPack() &&
         !(binding.getBinding() && binding.getBinding()->refersToBitField());
}

} // namespace

void standInForBindings(Directive &directive, Scope &scope) {
  Sema &sema = directive.sema.SemaRef;
  if (!sema.getLangOpts().CPlusPlus || !isOpenMPCapturingDirective(directive.kind) ||
      !directive.context->isFunctionOrMethod() || !bindings.isOn())
    return;
  ASTContext &context = sema.Context;
  for (BindingDecl *binding : visibleBindings(sema, scope)) {
    if (!canBeReferredTo(*binding))
      continue;
    // A lambda's copy is constant.
    QualType type = sema.getCapturedDeclRefType(binding, directive.location);
    if (type.isNull())
      type = binding->getType().getNonReferenceType();
    const QualType written = context.getLValueReferenceType(context.getAutoDeductType());
    const bool isKnown = !type->isDependentType();
    type = isKnown ? context.getLValueReferenceType(type) : sema.SubstAutoTypeDependent(written);
    auto *standIn = VarDecl::Create(
        context, directive.context, directive.location, directive.location,
        binding->getIdentifier(), type,
        context.getTrivialTypeSourceInfo(isKnown ? type : written, directive.location), SC_None);
    standIn->addAttr(UnusedAttr::CreateImplicit(context));
    sema.PushOnScopeChains(standIn, &scope, /*AddToContext=*/false);
    directive.standIns.emplace_back(standIn, binding);
  }
}

Stmt *declareStandIns(Directive &directive, Stmt *made) {
  Sema &sema = directive.sema.SemaRef;
  const SourceLocation location = directive.location;
  llvm::SmallVector<Stmt *> statements;
  for (auto [standIn, binding] : directive.standIns) {
    if (!standIn->isReferenced())
      continue;
    directive.context->addHiddenDecl(standIn);
    standIn->setType(standIn->getTypeSourceInfo()->getType());
    const ExprResult name =
        sema.BuildDeclarationNameExpr(CXXScopeSpec(), {binding->getDeclName(), location}, binding);
    if (name.isUsable())
      sema.AddInitializerToDecl(standIn, name.get(), /*DirectInit=*/false);
    statements.push_back(new (sema.Context) DeclStmt(DeclGroupRef(standIn), location, location));
  }
  if (statements.empty())
    return made;
  statements.push_back(made);
  return CompoundStmt::Create(sema.Context, statements, {}, location, made->getEndLoc());
}

REPLACE_IN_CLANG(readDecltype, &Sema::ActOnDecltypeExpression,
                 "_ZN5clang4Sema23ActOnDecltypeExpressionEPNS_4ExprE");

/// The declared type of a binding is not a reference.
ExprResult readDecltype(Sema &sema, Expr *operand) {
  if (const auto *name = dyn_cast<DeclRefExpr>(operand))
    for (const Directive *directive = currentDirective(); directive; directive = directive->parent)
      for (auto [standIn, binding] : directive->standIns)
        if (standIn == name->getDecl())
          operand =
              sema.BuildDeclarationNameExpr(CXXScopeSpec(), name->getNameInfo(), binding).get();
  return readDecltypeInClang(sema, operand);
}

} // namespace opencuda::mend
