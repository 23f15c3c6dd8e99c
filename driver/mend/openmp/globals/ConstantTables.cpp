// Clang: leaves a constant out of the device code unless it is `declare target`, so a function that
//   a region calls cannot read a table of its own file.
// Right: the value is known and cannot change, so the device gets a copy if its code uses one.
// Test: tests/programs/openmp/constant_tables.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend constantTables = {};

namespace {

bool isCopiedOnDemand(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->getLangOpts().OpenMPIsTargetDevice || !variable->isFileVarDecl() ||
      variable->isTemplated() || variable->getTLSKind() ||
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable))
    return false;
  QualType type = variable->getType();
  return !type->isIncompleteType() && variable->hasConstantInitialization() &&
         type.isConstantStorage(
             variable->getASTContext(), /*ExcludeCtor=*/true,
             /*ExcludeDtor=*/!variable->needsDestruction(variable->getASTContext())) &&
         constantTables.isOn();
}

using LeavesOut = bool (*)(OpenMPGenerator &, GlobalDecl);

} // namespace

REPLACE_IN_CLANG(leavesOutVariable, LeavesOut(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime24emitTargetGlobalVariableENS_10GlobalDeclE");
REPLACE_IN_CLANG(mustBeEmitted, &ASTContext::DeclMustBeEmitted,
                 "_ZN5clang10ASTContext17DeclMustBeEmittedEPKNS_4DeclE");

bool leavesOutVariable(OpenMPGenerator &generator, GlobalDecl variable) {
  return leavesOutVariableInClang(generator, variable) && !isCopiedOnDemand(variable.getDecl());
}

/// An unused table may point to functions that cannot run on the device.
bool mustBeEmitted(ASTContext &context, const Decl *declaration) {
  return mustBeEmittedInClang(context, declaration) && !isCopiedOnDemand(declaration);
}

} // namespace opencuda::mend
