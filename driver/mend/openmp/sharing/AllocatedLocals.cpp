// Clang: makes a local variable with a predefined allocator one global variable of the device. That
//   ignores `align`, and has room for one element of an array of variable length.
// Right: the allocator is a hint and the alignment is not, so it is an ordinary, aligned, variable.
// Test: tests/programs/openmp/team_storage.cpp
#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

using namespace clang;

class Deallocator : public ASTConsumer, ASTMutationListener {
public:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedOpenMPAllocate(const Decl *declaration, const Attr *mark) override {
    auto *variable = cast<VarDecl>(const_cast<Decl *>(declaration));
    if (!variable->hasLocalStorage() || variable->isTemplated())
      return;
    if (Expr *alignment = cast<OMPAllocateDeclAttr>(mark)->getAlignment()) {
      ASTContext &context = variable->getASTContext();
      // Unlike `align`, the attribute could also lower the alignment.
      if (alignment->EvaluateKnownConstInt(context) > context.getDeclAlign(variable).getQuantity())
        variable->addAttr(
            AlignedAttr::CreateImplicit(context, /*IsAlignmentExpr=*/true, alignment));
    }
    variable->dropAttr<OMPAllocateDeclAttr>();
  }
};

Consumer keepAllocatedLocals(const Pass &pass, Consumer generator) {
  if (!pass.compiler.getLangOpts().OpenMPIsTargetDevice)
    return generator;
  return inSequence(std::make_unique<Deallocator>(), std::move(generator));
}

} // namespace

extern const Mend allocatedLocals = {.wrapGenerator = keepAllocatedLocals};

} // namespace opencuda::mend
