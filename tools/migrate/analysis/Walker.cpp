// Walks the user's part of the syntax tree, templates and their instantiations both.
#include "tools/migrate/analysis/Calls.h"
#include "tools/migrate/analysis/Mentions.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate {
namespace {

using namespace clang;
using Form = Setting::Form;

/// Those of a statement's parts whose value is thrown away.
llvm::SmallVector<const Stmt *> discardedBy(const Stmt &statement) {
  if (const auto *block = dyn_cast<CompoundStmt>(&statement))
    return {block->body_begin(), block->body_end()};
  if (const auto *choice = dyn_cast<IfStmt>(&statement))
    return {choice->getInit(), choice->getThen(), choice->getElse()};
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return {loop->getInit(), loop->getInc(), loop->getBody()};
  if (const auto *loop = dyn_cast<DoStmt>(&statement))
    return {loop->getBody()};
  if (isa<WhileStmt, CXXForRangeStmt, SwitchCase, LabelStmt, AttributedStmt>(statement))
    return {llvm::to_vector(statement.children()).back()};
  if (const auto *comma = dyn_cast<BinaryOperator>(&statement); comma && comma->isCommaOp())
    return {comma->getLHS()};
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&statement);
      cast && cast->getType()->isVoidType())
    return {cast->getSubExpr()};
  return {};
}

/// Nothing, unless it is a constructor's call or an initialiser list.
std::optional<llvm::ArrayRef<const Expr *>> constructorArguments(const Expr &value) {
  const Expr *inner = value.IgnoreImplicit();
  if (const auto *list = dyn_cast<InitListExpr>(inner))
    return (list->getSyntacticForm() ? list->getSyntacticForm() : list)->inits();
  if (const auto *list = dyn_cast<ParenListExpr>(inner))
    return const_cast<ParenListExpr *>(list)->exprs();
  if (const auto *call = dyn_cast<CXXUnresolvedConstructExpr>(inner))
    return llvm::ArrayRef(call->arg_begin(), call->arg_end());
  const auto *call = dyn_cast<CXXConstructExpr>(inner);
  if (!call)
    return std::nullopt;
  return llvm::ArrayRef(call->getArgs(), call->getNumArgs());
}

/// A library, the loader or another source may call it, with no name in this one to show it.
bool mayRunUnnamed(const FunctionDecl &function) {
  if (function.hasAttr<ConstructorAttr>() || function.hasAttr<DestructorAttr>() ||
      function.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition)
    return true;
  return function.isUsed() && (isa<CXXMethodDecl>(function) || function.isOverloadedOperator());
}

class Walker : public DynamicRecursiveASTVisitor {
public:
  explicit Walker(const Pass &pass) : pass_(pass), setting_{.isDevicePass = pass.tree != nullptr} {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl *declaration) override {
    const auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    const std::optional<FunctionId> id =
        function ? declarations_.functionOf(*function) : std::nullopt;
    const llvm::SaveAndRestore outer(setting_, id ? settingIn(*function, *id) : setting_);
    if (id && mayRunUnnamed(*function))
      pass_.findings.markNeeded(*id, std::nullopt);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    const std::optional<FunctionId> id = declarations_.functionOf(*lambda);
    if (!id)
      return true;
    pass_.findings.markNeeded(*id, setting_.function);
    for (auto [capture, value] : llvm::zip(lambda->explicit_captures(), lambda->capture_inits()))
      TraverseLambdaCapture(lambda, &capture, value);
    traverseLambdaBody(*lambda->getCallOperator(), *id);
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations())
        traverseLambdaBody(*instance, *id);
    return true;
  }

  /// threadIdx.x is one name.
  bool TraverseMemberExpr(MemberExpr *access) override {
    const DeclRefExpr *variable = indexVariableOf(*access);
    if (!variable)
      return DynamicRecursiveASTVisitor::TraverseMemberExpr(access);
    const Span span = pass_.places.exact(access->getSourceRange()).span;
    // A macro's parameter may stand for either half.
    if (!span.contains(pass_.places.spelling(access->getMemberLoc())) ||
        !span.contains(pass_.places.spelling(variable->getLocation())))
      return TraverseStmt(access->getBase());
    const std::string name =
        (variable->getDecl()->getName() + "." + access->getMemberDecl()->getName()).str();
    pass_.findings.addUse({{.kind = Use::Kind::Builtin, .name = name, .span = span}, setting_});
    return true;
  }

  bool TraverseCUDAKernelCallExpr(CUDAKernelCallExpr *launch) override {
    const Reading whole = pass_.places.nearest(launch->getSourceRange());
    const Expr *callee = launch->getCallee();
    const CallExpr *configuration = launch->getConfig();
    const FunctionDecl *kernel = launch->getDirectCallee();
    if (!whole.isExact)
      pass_.findings.addNote({Note::Kind::Todo, whole.span, "kernel launch",
                              "this kernel launch is put together from several macros"});
    pass_.findings.addLaunch(
        {.callee = pass_.places.within(callee->getSourceRange(), whole).span,
         .call = calls_.describe(whole, argumentsOf(*launch)),
         .configuration = calls_.describe(whole, argumentsOf(*configuration), /*keepsCount=*/true),
         .kernel = calls_.functionNamedBy(*callee),
         .instance = pass_.tree && kernel && !kernel->isTemplated() ? pass_.tree->kernelOf(*kernel)
                                                                    : nullptr,
         .setting = setting_});
    callees_.insert(callee->IgnoreParenImpCasts());
    TraverseStmt(launch->getCallee());
    for (CallExpr *call : {launch->getConfig(), static_cast<CallExpr *>(launch)})
      for (Expr *argument : call->arguments())
        TraverseStmt(argument);
    return true;
  }

  bool VisitStmt(Stmt *statement) override {
    for (const Stmt *part : discardedBy(*statement))
      if (const auto *value = dyn_cast_or_null<Expr>(part); value && !results_.contains(value))
        discarded_.insert(value->IgnoreImplicit()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitStmtExpr(StmtExpr *expression) override {
    results_.insert(expression->getSubStmt()->body_back());
    return true;
  }

  bool VisitCallExpr(CallExpr *call) override {
    const Expr *callee = call->getCallee()->IgnoreParenImpCasts();
    callees_.insert(callee);
    if (const std::optional<FunctionId> function = calls_.functionNamedBy(*callee))
      pass_.findings.addCall(*function, describe(*call), setting_);
    if (const Mention mention = mentions_.in(*callee, /*isCallee=*/true); mention.meaning)
      add(mention, describe(*call));
    return true;
  }

  bool VisitExpr(Expr *expression) override {
    add(mentions_.in(*expression, callees_.contains(expression)));
    if (!isa<DeclRefExpr, MemberExpr, OverloadExpr>(expression))
      return true;
    if (const std::optional<FunctionId> function = calls_.functionNamedBy(*expression)) {
      pass_.findings.markNeeded(*function, setting_.function);
      pass_.program().functions[*function].isAddressTaken |= !callees_.contains(expression);
    }
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl()))
      if (const std::optional<VariableId> id = declarations_.variableOf(*variable))
        pass_.findings.addReference(
            *id, {pass_.places.nearest(reference->getSourceRange()).span, setting_.function});
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    if (const auto function = declarations_.functionOf(*construction->getConstructor()))
      pass_.findings.addCall(*function, {}, setting_);
    return true;
  }

  bool VisitCXXTemporaryObjectExpr(CXXTemporaryObjectExpr *object) override {
    return addConstruction(object->getTypeSourceInfo(), object->getSourceRange(), *object);
  }

  bool VisitCXXUnresolvedConstructExpr(CXXUnresolvedConstructExpr *object) override {
    return addConstruction(object->getTypeSourceInfo(), object->getSourceRange(), *object);
  }

  bool VisitCXXFunctionalCastExpr(CXXFunctionalCastExpr *cast) override {
    return addConstruction(cast->getTypeInfoAsWritten(), cast->getSourceRange(),
                           *cast->getSubExpr());
  }

  bool VisitVarDecl(VarDecl *variable) override {
    declarations_.variableOf(*variable);
    const Expr *value = variable->getInit();
    if (!value || isa<ParmVarDecl>(variable))
      return true;
    const auto *construction = dyn_cast<CXXConstructExpr>(value->IgnoreImplicit());
    const bool hasBrackets = !construction || (construction->getParenOrBraceRange().isValid() &&
                                               !isa<CXXTemporaryObjectExpr>(construction));
    return !hasBrackets || isa<CXXUnresolvedConstructExpr>(value) ||
           addConstruction(variable->getTypeSourceInfo(),
                           {variable->getLocation(), value->getEndLoc()}, *value);
  }

  bool VisitTypeLoc(TypeLoc type) override { return add(mentions_.in(type)); }

  bool VisitDesignatedInitExpr(DesignatedInitExpr *initialiser) override {
    for (const DesignatedInitExpr::Designator &designator : initialiser->designators())
      if (designator.isFieldDesignator() && designator.getFieldDecl())
        add(mentions_.of(*designator.getFieldDecl(), designator.getFieldLoc()));
    return true;
  }

  bool VisitOffsetOfExpr(OffsetOfExpr *offset) override {
    for (unsigned index = 0; index < offset->getNumComponents(); ++index)
      if (const OffsetOfNode &part = offset->getComponent(index);
          part.getKind() == OffsetOfNode::Field)
        add(mentions_.of(*part.getField(), part.getEndLoc()));
    return true;
  }

  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) override {
    if (qualifier &&
        qualifier.getNestedNameSpecifier().getKind() == NestedNameSpecifier::Kind::Namespace) {
      const auto [scope, prefix] = qualifier.castAsNamespaceAndPrefix();
      add(mentions_.of(*scope, qualifier.getLocalBeginLoc(), prefix));
    }
    return DynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
  }

  bool VisitNamespaceDecl(NamespaceDecl *space) override {
    return add(mentions_.of(*space, space->getLocation()));
  }

  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *directive) override {
    return addImport(*directive,
                     mentions_.of(*directive->getNominatedNamespace(),
                                  directive->getIdentLocation(), directive->getQualifierLoc()));
  }

  bool VisitNamespaceAliasDecl(NamespaceAliasDecl *alias) override {
    return addImport(*alias, mentions_.of(*alias->getNamespace(), alias->getTargetNameLoc(),
                                          alias->getQualifierLoc()));
  }

  bool VisitUsingDecl(UsingDecl *declaration) override {
    const std::vector<const NamedDecl *> targets(declaration->shadow_begin(),
                                                 declaration->shadow_end());
    return addImport(*declaration, {pass_.names.classify(targets), declaration->getLocation(),
                                    declaration->getQualifierLoc()});
  }

  bool VisitAsmStmt(AsmStmt *assembly) override {
    pass_.findings.addUse({{.kind = Use::Kind::InlinePtx,
                            .name = "inline PTX",
                            .span = pass_.places.nearest(assembly->getSourceRange()).span},
                           setting_,
                           /*needsDevice=*/true});
    return true;
  }

private:
  static llvm::ArrayRef<const Expr *> argumentsOf(const CallExpr &call) {
    return {call.getArgs(), call.getNumArgs()};
  }

  Setting settingIn(const FunctionDecl &function, FunctionId id) const {
    const bool isInstance = function.isTemplateInstantiation() || setting_.form == Form::Instance;
    return {id, setting_.isDevicePass,
            function.isTemplated() ? Form::Template
            : isInstance           ? Form::Instance
                                   : Form::Plain};
  }

  void traverseLambdaBody(FunctionDecl &function, FunctionId id) {
    const llvm::SaveAndRestore outer(setting_, settingIn(function, id));
    if (const TypeSourceInfo *signature = function.getTypeSourceInfo())
      TraverseTypeLoc(signature->getTypeLoc());
    TraverseStmt(function.getBody());
  }

  Call describe(const CallExpr &expression) {
    const auto *member = dyn_cast<MemberExpr>(expression.getCallee()->IgnoreParenImpCasts());
    const bool isWritten = !isa<CXXOperatorCallExpr, UserDefinedLiteral>(expression) &&
                           (!member || member->getMemberLoc().isValid());
    if (!isWritten)
      return {};
    const Reading whole = pass_.places.exact(expression.getSourceRange());
    Call call = calls_.describe(whole, argumentsOf(expression));
    if (const Expr *object = objectOf(*expression.getCallee()->IgnoreParenImpCasts()))
      call.object = pass_.places.within(object->getSourceRange(), whole).span;
    call.isResultUsed = !discarded_.contains(&expression);
    call.resultType = pass_.names.spell(expression.getType().getCanonicalType());
    return call;
  }

  static const Expr *objectOf(const Expr &callee) {
    if (const auto *member = dyn_cast<MemberExpr>(&callee); member && !member->isImplicitAccess())
      return member->getBase();
    if (const auto *member = dyn_cast<UnresolvedMemberExpr>(&callee))
      return member->isImplicitAccess() ? nullptr : member->getBase();
    const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(&callee);
    return member && !member->isImplicitAccess() ? member->getBase() : nullptr;
  }

  bool addConstruction(const TypeSourceInfo *type, SourceRange range, const Expr &value) {
    const Mention mention = type ? mentions_.in(type->getTypeLoc()) : Mention();
    const auto arguments = mention.meaning ? constructorArguments(value) : std::nullopt;
    return !arguments || add(mention, calls_.describe(pass_.places.exact(range), *arguments));
  }

  bool addImport(const Decl &statement, const Mention &mention) {
    const Span span = pass_.places.exact(statement.getSourceRange()).span;
    return add(mention, std::nullopt,
               mention.meaning ? pass_.places.tokens(span.file).withSemicolon(span) : Span());
  }

  bool add(const Mention &mention, std::optional<Call> call = std::nullopt, Span statement = {}) {
    mentions_.add(mention, setting_, {.call = std::move(call), .statement = statement});
    return true;
  }

  const Pass &pass_;
  Mentions mentions_{pass_};
  Declarations declarations_{pass_};
  Calls calls_{pass_, declarations_};
  Setting setting_;
  llvm::DenseSet<const Stmt *> callees_, discarded_;
  /// The last statements of statement expressions.
  llvm::DenseSet<const Stmt *> results_;
};

} // namespace

void walk(const Pass &pass) {
  Walker walker(pass);
  // What is precompiled is not the user's, and loading it takes time.
  for (Decl *declaration :
       llvm::to_vector(pass.sema.getASTContext().getTranslationUnitDecl()->noload_decls()))
    if (pass.places.origin(declaration->getLocation()) == Origin::User)
      walker.TraverseDecl(declaration);
}

} // namespace opencuda::migrate
