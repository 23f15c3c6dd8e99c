// Clang: uses a mapper only for items of exactly its type, so it ignores it for a const one.
// Right: const makes no difference. Each mapper gets a twin for the const type.
// Test: tests/programs/openmp/mappers_of_constants.cpp
#include "driver/mend/Mend.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend mappersOfConstants = {};

namespace {

OMPDeclareMapperDecl *findMapper(const DeclContext &owner, DeclarationName name, QualType type) {
  for (Decl *declaration : owner.noload_decls())
    if (auto *mapper = dyn_cast<OMPDeclareMapperDecl>(declaration);
        mapper && mapper->getDeclName() == name &&
        mapper->getASTContext().hasSameType(mapper->getType(), type))
      return mapper;
  return nullptr;
}

} // namespace

REPLACE_IN_CLANG(declareMapper, &SemaOpenMP::ActOnOpenMPDeclareMapperDirective,
                 "_ZN5clang10SemaOpenMP33ActOnOpenMPDeclareMapperDirectiveEPNS_5ScopeEPNS_"
                 "11DeclContextENS_15DeclarationNameENS_8QualTypeENS_14SourceLocationES5_NS_"
                 "15AccessSpecifierEPNS_4ExprEN4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4DeclE");

SemaOpenMP::DeclGroupPtrTy declareMapper(SemaOpenMP &sema, Scope *scope, DeclContext *owner,
                                         DeclarationName name, QualType type,
                                         SourceLocation location, DeclarationName object,
                                         AccessSpecifier access, Expr *variable,
                                         ArrayRef<OMPClause *> clauses, Decl *previous) {
  // A twin gives way to the program's own mapper for the const type.
  if (type.isConstQualified())
    if (OMPDeclareMapperDecl *twin = findMapper(*owner, name, type); twin && twin->isImplicit())
      twin->setType(type.withVolatile());
  const SemaOpenMP::DeclGroupPtrTy group = declareMapperInClang(
      sema, scope, owner, name, type, location, object, access, variable, clauses, previous);
  auto *mapper = cast<OMPDeclareMapperDecl>(group.get().getSingleDecl());
  if (mapper->isInvalidDecl() || owner->isDependentContext() || type.isConstQualified() ||
      !mappersOfConstants.isOn())
    return group;
  if (const OMPDeclareMapperDecl *other = findMapper(*owner, name, type.withConst());
      other && !other->isImplicit())
    return group;

  auto *twin =
      OMPDeclareMapperDecl::Create(sema.getASTContext(), owner, location, name, type.withConst(),
                                   object, llvm::to_vector(mapper->clauselists()), nullptr);
  twin->setImplicit();
  twin->setAccess(access);
  twin->setMapperVarRef(variable);
  if (scope)
    sema.SemaRef.PushOnScopeChains(twin, scope);
  else
    owner->addDecl(twin);
  return group;
}

} // namespace opencuda::mend
