// Clang: does not pair the host's and the device's copy of a `declare target` variable that is
//   static or hidden, so `map(always)` silently misses it.
// Right: it is one variable with two copies. It gets a symbol that the runtime can find, unique to
//   the source if it was static.
// Test: tests/programs/openmp/static_variables
#include "driver/mend/Mend.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda::mend {
namespace {

using namespace clang;

bool isFileStatic(const VarDecl &variable) {
  return variable.isFileVarDecl() && variable.getStorageClass() == SC_Static &&
         !variable.isStaticDataMember();
}

/// Whether it can be generated later without changing the order of constructors and destructors.
bool isPlainStatic(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !isFileStatic(*variable) ||
      variable->needsDestruction(variable->getASTContext()))
    return false;
  return !variable->hasInit() || variable->getInit()->isValueDependent() ||
         variable->getInit()->isConstantInitializer(variable->getASTContext(), false);
}

/// Code generation fixes a variable's name when it first meets it, and `declare target(x)` comes
/// after the definition of x. So static variables wait until the end of the file.
class StaticsLast : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (llvm::none_of(group, isPlainStatic))
      return MultiplexConsumer::HandleTopLevelDecl(group);
    for (Decl *declaration : group)
      if (isPlainStatic(declaration))
        waiting_.push_back(declaration);
      else
        MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(declaration));
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    for (Decl *declaration : std::exchange(waiting_, {}))
      MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(declaration));
    MultiplexConsumer::HandleTranslationUnit(context);
  }

private:
  std::vector<Decl *> waiting_;
};

class Exposer : public ASTConsumer, ASTMutationListener {
public:
  explicit Exposer(uint32_t sourceId) : sourceId_(sourceId) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedOpenMPDeclareTarget(const Decl *declaration, const Attr *) override {
    auto *variable = dyn_cast<VarDecl>(const_cast<Decl *>(declaration));
    // A constant is the same on both sides, and is better folded.
    if (!variable || !variable->isFileVarDecl() || variable->isTemplated() ||
        variable->isInAnonymousNamespace() ||
        variable->getType().isConstant(variable->getASTContext()))
      return;
    if (isPlainStatic(variable) && !variable->isUsed(/*CheckUsedAttr=*/false))
      makeExternal(*variable);
    if (variable->getVisibility() == HiddenVisibility) {
      variable->dropAttr<VisibilityAttr>();
      variable->addAttr(
          VisibilityAttr::CreateImplicit(variable->getASTContext(), VisibilityAttr::Default));
    }
  }

private:
  void makeExternal(VarDecl &variable) const {
    std::string symbol = variable.getQualifiedNameAsString() + "$" + llvm::utohexstr(sourceId_);
    llvm::replace(symbol, ':', '$');
    for (VarDecl *redeclaration : variable.redecls()) {
      redeclaration->setStorageClass(SC_None);
      redeclaration->addAttr(AsmLabelAttr::CreateImplicit(variable.getASTContext(), symbol));
      redeclaration->invalidateCachedLinkage();
    }
  }

  uint32_t sourceId_;
};

Consumer exposeVariables(const Pass &pass, Consumer generator) {
  if (!pass.compiler.getLangOpts().OpenMP)
    return generator;
  return inSequence(std::make_unique<Exposer>(pass.sourceId),
                    std::make_unique<StaticsLast>(std::move(generator)));
}

} // namespace

extern const Mend privateVariables = {.wrapGenerator = exposeVariables};

} // namespace opencuda::mend
