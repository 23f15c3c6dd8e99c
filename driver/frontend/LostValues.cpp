#include "driver/frontend/LostValues.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>

namespace opencuda {
namespace {

using namespace clang;

class LostValues : public ASTConsumer {
public:
  explicit LostValues(DiagnosticsEngine &diagnostics) : diagnostics_(diagnostics) {}

  /// Instances of templates come this way too.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      search(declaration);
    return true;
  }

private:
  void search(const Decl *declaration) {
    if (declaration->isInvalidDecl() || declaration->isTemplated() ||
        diagnostics_.getSourceManager().isInSystemHeader(declaration->getLocation()))
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody())
        walk(function->getBody());
    } else if (const auto *variable = dyn_cast<VarDecl>(declaration)) {
      walk(variable->getInit());
    } else if (const auto *befriending = dyn_cast<FriendDecl>(declaration)) {
      if (const Decl *befriended = befriending->getFriendDecl())
        search(befriended);
    } else if (const auto *context = dyn_cast<DeclContext>(declaration)) {
      for (const Decl *member : context->noload_decls())
        search(member);
    }
  }

  void walk(const Stmt *body) {
    // Long chains of operators are too deep for recursion.
    for (llvm::SmallVector<const Stmt *> waiting = {body}; !waiting.empty();) {
      const Stmt *statement = waiting.pop_back_val();
      if (!statement)
        continue;
      if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
        checkAlwaysMaps(*directive);
      if (const auto *captured = dyn_cast<CapturedStmt>(statement))
        waiting.push_back(captured->getCapturedStmt());
      else
        llvm::append_range(waiting, statement->children());
    }
  }

  static const VarDecl *variableOf(const ValueDecl *declaration) {
    const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
    return variable ? variable->getCanonicalDecl() : nullptr;
  }

  /// The mend privateVariables has given every variable a symbol that can have one.
  void checkAlwaysMaps(const OMPExecutableDirective &directive) {
    for (const auto *clause : directive.getClausesOfKind<OMPMapClause>()) {
      if (!llvm::is_contained(clause->getMapTypeModifiers(), OMPC_MAP_MODIFIER_always))
        continue;
      for (const ValueDecl *declaration : clause->all_decls())
        if (const VarDecl *variable = variableOf(declaration);
            variable && !variable->isExternallyVisible() &&
            !variable->getType().isConstant(variable->getASTContext()) &&
            OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable->getMostRecentDecl()))
          warn(directive, *variable,
               "'always' does not reach the device's copy of %0; give it external linkage");
    }
  }

  void warn(const Stmt &place, const ValueDecl &variable, llvm::StringRef text) {
    diagnostics_.Report(place.getBeginLoc(), diagnostics_.getDiagnosticIDs()->getCustomDiagID(
                                                 DiagnosticIDs::Warning, text))
        << &variable;
  }

  DiagnosticsEngine &diagnostics_;
};

} // namespace

std::unique_ptr<ASTConsumer> warnOfLostValues(DiagnosticsEngine &diagnostics) {
  return std::make_unique<LostValues>(diagnostics);
}

} // namespace opencuda
