#include "driver/frontend/DeviceVariables.h"

#include "driver/frontend/Compiler.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda {
namespace {

using namespace clang;

/// Clang offers no other way to make it work a linkage out again.
struct LinkageAccess : Decl {
  using Decl::invalidateCachedLinkage;
};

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
      (redeclaration->*&LinkageAccess::invalidateCachedLinkage)();
    }
  }

  uint32_t sourceId_;
};

} // namespace

std::unique_ptr<ASTConsumer> exposeDeviceVariables(uint32_t sourceId,
                                                   std::unique_ptr<ASTConsumer> generator) {
  if (!generator)
    return nullptr;
  return inSequence(std::make_unique<Exposer>(sourceId),
                    std::make_unique<StaticsLast>(std::move(generator)));
}

} // namespace opencuda
