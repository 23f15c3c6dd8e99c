// Clang: a dependent name without `typename` must turn out to be a value.
// Right: nvcc also takes a type wherever the template could be parsed either way: in `f<A::B>()`,
//   `sizeof(A::B)` and `A::B(x)`. Clang needs an expression there, so it gets a stand-in, which is
//   exchanged for the type when its use becomes known.
// Test: tests/programs/cuda/lenient_syntax.cu
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Lookup.h>
#include <llvm/ADT/MapVector.h>

namespace opencuda::mend {

using namespace clang;

namespace {

class StandIns;
/// Those of the running parse. Precompiled headers have none, and keep Clang's rule.
thread_local StandIns *standIns = nullptr;

class StandIns : public ASTConsumer {
public:
  ~StandIns() override { standIns = nullptr; }

  Expr *add(ASTContext &context, TypeSourceInfo *type, SourceLocation location) {
    Expr *standIn = IntegerLiteral::Create(context, context.MakeIntValue(0, context.IntTy),
                                           context.IntTy, location);
    uses_[standIn] = {type};
    return standIn;
  }

  /// Null for any other expression.
  TypeSourceInfo *exchange(const Expr *expression) {
    auto *const found = uses_.find(expression);
    if (found == uses_.end())
      return nullptr;
    found->second.isExchanged = true;
    return found->second.type;
  }

private:
  struct Use {
    TypeSourceInfo *type = nullptr;
    bool isExchanged = false;
  };

  void Initialize(ASTContext &) override { standIns = this; }

  void HandleTranslationUnit(ASTContext &context) override {
    for (const auto &[standIn, use] : uses_)
      if (!use.isExchanged)
        reportError(context.getDiagnostics(), standIn->getExprLoc(),
                    "the dependent name of type %0 is used as a value; is 'typename' missing?")
            << use.type->getType();
  }

  llvm::MapVector<const Expr *, Use> uses_;
};

Consumer keepStandIns(CompilerInstance &compiler) {
  return compiler.getLangOpts().CUDA ? std::make_unique<StandIns>() : nullptr;
}

TypeSourceInfo *typeNamed(Sema &sema, DeclContext &scope, const DeclarationNameInfo &name) {
  LookupResult found(sema, name, Sema::LookupOrdinaryName);
  found.suppressDiagnostics();
  sema.LookupQualifiedName(found, &scope);
  const auto *type = found.getAsSingle<TypeDecl>();
  ASTContext &context = sema.getASTContext();
  return type ? context.getTrivialTypeSourceInfo(context.getTypeDeclType(type), name.getLoc())
              : nullptr;
}

void exchangeStandIns(TemplateArgumentListInfo &arguments) {
  for (unsigned index = 0; standIns && index < arguments.size(); ++index)
    if (const TemplateArgument &argument = arguments[index].getArgument();
        argument.getKind() == TemplateArgument::Expression)
      if (TypeSourceInfo *type = standIns->exchange(argument.getAsExpr()))
        arguments[index] = {TemplateArgument(type->getType()), type};
}

using CheckArguments = bool (Sema::*)(TemplateDecl *, SourceLocation, TemplateArgumentListInfo &,
                                      const DefaultArguments &, bool,
                                      Sema::CheckTemplateArgumentInfo &, bool, bool *);

} // namespace

REPLACE_IN_CLANG(buildQualifiedName, &Sema::BuildQualifiedDeclarationNameExpr,
                 "_ZN5clang4Sema33BuildQualifiedDeclarationNameExprERNS_12CXXScopeSpecERKNS_"
                 "19DeclarationNameInfoEbPPNS_14TypeSourceInfoE");
REPLACE_IN_CLANG(checkTemplateArguments, CheckArguments(&Sema::CheckTemplateArgumentList),
                 "_ZN5clang4Sema25CheckTemplateArgumentListEPNS_12TemplateDeclENS_"
                 "14SourceLocationERNS_24TemplateArgumentListInfoERKNS_16DefaultArgumentsEbRNS0_"
                 "25CheckTemplateArgumentInfoEbPb");
REPLACE_IN_CLANG(checkTemplateType, &Sema::CheckTemplateIdType,
                 "_ZN5clang4Sema19CheckTemplateIdTypeENS_21ElaboratedTypeKeywordENS_"
                 "12TemplateNameENS_14SourceLocationERNS_24TemplateArgumentListInfoEPNS_5ScopeEb");
REPLACE_IN_CLANG(actOnCall, &Sema::ActOnCallExpr,
                 "_ZN5clang4Sema13ActOnCallExprEPNS_5ScopeEPNS_4ExprENS_"
                 "14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_S4_");

/// `operandOfSizeof` is given where Clang itself can go on with a type.
ExprResult buildQualifiedName(Sema &sema, CXXScopeSpec &qualifier, const DeclarationNameInfo &name,
                              bool takesAddress, TypeSourceInfo **operandOfSizeof) {
  // Overloads tell a value from a type by this very failure.
  const bool isLenient = standIns && sema.inTemplateInstantiation() && !sema.isSFINAEContext();
  DeclContext *scope = isLenient ? sema.computeDeclContext(qualifier) : nullptr;
  if (scope && !scope->isDependentContext()) {
    if (sema.RequireCompleteDeclContext(qualifier, scope))
      return ExprError();
    if (TypeSourceInfo *type = typeNamed(sema, *scope, name)) {
      if (!operandOfSizeof)
        return standIns->add(sema.getASTContext(), type, name.getLoc());
      *operandOfSizeof = type;
      return ExprEmpty();
    }
  }
  return buildQualifiedNameInClang(sema, qualifier, name, takesAddress, operandOfSizeof);
}

bool checkTemplateArguments(Sema &sema, TemplateDecl *pattern, SourceLocation location,
                            TemplateArgumentListInfo &arguments, const DefaultArguments &defaults,
                            bool isPartial, Sema::CheckTemplateArgumentInfo &result, bool converts,
                            bool *failsConstraints) {
  exchangeStandIns(arguments);
  return checkTemplateArgumentsInClang(sema, pattern, location, arguments, defaults, isPartial,
                                       result, converts, failsConstraints);
}

QualType checkTemplateType(Sema &sema, ElaboratedTypeKeyword keyword, TemplateName name,
                           SourceLocation location, TemplateArgumentListInfo &arguments,
                           Scope *scope, bool isQualifier) {
  exchangeStandIns(arguments);
  return checkTemplateTypeInClang(sema, keyword, name, location, arguments, scope, isQualifier);
}

ExprResult actOnCall(Sema &sema, Scope *scope, Expr *callee, SourceLocation open,
                     MultiExprArg arguments, SourceLocation close, Expr *launch) {
  if (TypeSourceInfo *type = standIns && !launch ? standIns->exchange(callee) : nullptr)
    return sema.BuildCXXTypeConstructExpr(type, open, arguments, close,
                                          /*ListInitialization=*/false);
  return actOnCallInClang(sema, scope, callee, open, arguments, close, launch);
}

extern const Mend missingTypename = {.watch = keepStandIns};

} // namespace opencuda::mend
