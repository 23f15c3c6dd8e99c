// Clang: crashes on `uses_allocators` with traits. Its device pass never makes the allocator, and
//   the inner parts of a combined construct do not capture it.
// Right: the region makes the allocator when it starts, and destroys it when it ends.
// Test: tests/programs/openmp/uses_allocators.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Kernels.h"
#include "driver/mend/openmp/hooks/RegionBody.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend usesAllocators = {};

void generateWithBrackets(const RegionBody &, FunctionGenerator &) asm(
    "_ZNK5clang7CodeGen15RegionCodeGenTyclERNS0_15CodeGenFunctionE");
void generateAllocator(OpenMPGenerator &, FunctionGenerator &, const Expr *allocator,
                       const Expr *traits) asm("_ZN5clang7CodeGen15CGOpenMPRuntime22emitUsesAllocat"
                                               "orsInitERNS0_15CodeGenFunctionEPKNS_4ExprES6_");
void generateDestruction(OpenMPGenerator &, FunctionGenerator &, const Expr *allocator) asm(
    "_ZN5clang7CodeGen15CGOpenMPRuntime22emitUsesAllocatorsFiniERNS0_15CodeGenFunctionEPKNS_"
    "4ExprE");

namespace {

class AllocatorBrackets : public RegionBrackets {
public:
  AllocatorBrackets(OpenMPGenerator &generator, const OMPExecutableDirective &directive)
      : generator_(generator) {
    for (const auto *clause : directive.getClausesOfKind<OMPUsesAllocatorsClause>())
      for (unsigned i = 0; i < clause->getNumberOfAllocators(); ++i)
        if (clause->getAllocatorData(i).AllocatorTraits)
          items_.push_back(clause->getAllocatorData(i));
  }

  bool isNeeded() const { return !items_.empty(); }

  void enter(FunctionGenerator &kernel) override {
    for (const OMPUsesAllocatorsClause::Data &item : items_)
      generateAllocator(generator_, kernel, item.Allocator, item.AllocatorTraits);
  }

  void exit(FunctionGenerator &kernel) override {
    for (const OMPUsesAllocatorsClause::Data &item : items_)
      generateDestruction(generator_, kernel, item.Allocator);
  }

private:
  OpenMPGenerator &generator_;
  llvm::SmallVector<OMPUsesAllocatorsClause::Data> items_;
};

/// The region does not capture constexpr traits, so it gets their value.
Expr *withConstantInPlace(ASTContext &context, Expr *traits) {
  auto *name = dyn_cast<DeclRefExpr>(traits->IgnoreParenImpCasts());
  auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable || !variable->isConstexpr() || !variable->hasInit())
    return traits;
  return new (context)
      CompoundLiteralExpr(name->getLocation(), variable->getTypeSourceInfo(), variable->getType(),
                          VK_LValue, variable->getInit(), /*fileScope=*/false);
}

} // namespace

REPLACE_IN_CLANG(privacyOf, &SemaOpenMP::isOpenMPPrivateDecl,
                 "_ZNK5clang10SemaOpenMP19isOpenMPPrivateDeclEPNS_9ValueDeclEjj");
REPLACE_IN_CLANG(makeUsesAllocators, &SemaOpenMP::ActOnOpenMPUsesAllocatorClause,
                 "_ZN5clang10SemaOpenMP30ActOnOpenMPUsesAllocatorClauseENS_14SourceLocationES1_S1_"
                 "N4llvm8ArrayRefINS0_18UsesAllocatorsDataEEE");

void withOwnAllocators(OpenMPGenerator &generator, const OMPExecutableDirective &target,
                       const RegionBody &body,
                       llvm::function_ref<void(const RegionBody &)> outline) {
  AllocatorBrackets allocators(generator, target);
  const RegionBody withAllocators = {body.closure, body.generate, &allocators};
  const RegionBody nested = {
      &withAllocators,
      [](const void *inner, FunctionGenerator &kernel, RegionBrackets &brackets) {
        brackets.enter(kernel);
        generateWithBrackets(*static_cast<const RegionBody *>(inner), kernel);
      },
      nullptr};
  outline(allocators.isNeeded() && usesAllocators.isOn() ? nested : body);
}

OMPClause *makeUsesAllocators(SemaOpenMP &sema, SourceLocation start, SourceLocation parenthesis,
                              SourceLocation end, ArrayRef<SemaOpenMP::UsesAllocatorsData> items) {
  llvm::SmallVector<SemaOpenMP::UsesAllocatorsData> copies(items);
  for (SemaOpenMP::UsesAllocatorsData &item : copies)
    if (item.AllocatorTraits && usesAllocators.isOn()) {
      currentDirective()->allocators.push_back(variableOf(item.Allocator));
      if (!sema.SemaRef.CurContext->isDependentContext())
        item.AllocatorTraits = withConstantInPlace(sema.getASTContext(), item.AllocatorTraits);
    }
  return makeUsesAllocatorsInClang(sema, start, parenthesis, end, copies);
}

/// The allocator is private to the target part of the construct, and to no part inside that.
OpenMPClauseKind privacyOf(const SemaOpenMP &sema, ValueDecl *variable, unsigned level,
                           unsigned part) {
  const OpenMPClauseKind privacy = privacyOfInClang(sema, variable, level, part);
  for (const Directive *directive = currentDirective(); directive; directive = directive->parent) {
    if (!llvm::is_contained(directive->allocators, variable) || directive->level != level)
      continue;
    llvm::SmallVector<OpenMPDirectiveKind> parts;
    getOpenMPCaptureRegions(parts, directive->kind);
    if (llvm::is_contained(ArrayRef(parts).take_front(part), llvm::omp::OMPD_target))
      return llvm::omp::OMPC_unknown;
  }
  return privacy;
}

} // namespace opencuda::mend
