// Clang: loses the shape of most sections in `target update` that are not contiguous: steps and
//   lengths that are not constant, and whatever comes before the first section. It may also give
//   one item the mapper of another.
// Right: exactly the section's elements are copied. The code generator gets list items that spell
//   the shape out, in the form that runtime/openmp/Updates.h describes.
// Test: tests/programs/openmp/host_strided_update.c
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/mapping/ShapedSections.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend updateShapes = {};

namespace {

using GenerateUpdate = void (*)(FunctionGenerator &, const OMPTargetUpdateDirective &);

bool hasShape(const Expr *item) {
  const auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts());
  return section &&
         (section->getStride() || isa<ArraySectionExpr>(section->getBase()->IgnoreParenImpCasts()));
}

template <typename Clause> bool needsSpelling(const OMPTargetUpdateDirective &update) {
  return llvm::any_of(update.getClausesOfKind<Clause>(), [](const Clause *clause) {
    return llvm::any_of(clause->varlist(), hasShape) ||
           llvm::any_of(clause->varlist(), isPartOfShape) || hasMappers(*clause);
  });
}

/// Clang would take them for parts of one structure.
bool namesVariableTwice(const OMPTargetUpdateDirective &update) {
  llvm::SmallPtrSet<const ValueDecl *, 8> variables;
  const auto repeats = [&](const Stmt *item) {
    return !variables.insert(variableOf(cast<Expr>(item))).second;
  };
  return llvm::any_of(update.clauses(), [&](const OMPClause *clause) {
    return isa<OMPToClause, OMPFromClause>(clause) && llvm::any_of(clause->children(), repeats);
  });
}

/// Writes each list item as map clauses, since only those have a modifier to mark a dimension with.
class Speller : Expressions {
public:
  explicit Speller(const OMPTargetUpdateDirective &update)
      : Expressions(update.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext(),
                    update.getBeginLoc()),
        update_(update) {}

  OMPTargetUpdateDirective *spelledOut() {
    for (OMPClause *clause : update_.clauses()) {
      if (auto *to = dyn_cast<OMPToClause>(clause))
        addItems(*to, OMPC_MAP_to);
      else if (auto *from = dyn_cast<OMPFromClause>(clause))
        addItems(*from, OMPC_MAP_from);
      else
        clauses_.push_back(clause);
    }
    return OMPTargetUpdateDirective::Create(context, location, update_.getEndLoc(), clauses_,
                                            const_cast<Stmt *>(update_.getAssociatedStmt()));
  }

private:
  template <typename Clause> void addItems(Clause &clause, OpenMPMapClauseKind type) {
    const bool mustBePresent =
        llvm::is_contained(clause.getMotionModifiers(), OMPC_MOTION_MODIFIER_present);
    for (const auto [item, mapper] : llvm::zip(clause.varlist(), clause.mapperlists())) {
      // The element is what is evaluated, and the item as it was written is what errors print.
      Expr *element = PseudoObjectExpr::Create(context, item, addDimensions(item), 0);
      addClause(element, mapper, type,
                mustBePresent ? OMPC_MAP_MODIFIER_present : OMPC_MAP_MODIFIER_unknown);
    }
  }

  /// Returns the item's first element.
  Expr *addDimensions(Expr *item) {
    if (auto *shaped = dyn_cast<OMPArrayShapingExpr>(item->IgnoreParens())) {
      Expr *element = subscript(shaped->getBase(), number(0));
      Expr *count = number(1);
      for (Expr *extent : shaped->getDimensions())
        count = arithmetic(count, BO_Mul, extent);
      addDimension(count, sizeOf(element->getType()));
      return element;
    }
    auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParens());
    if (!section)
      return withShapeAsCast(*this, item);

    Expr *base = section->getBase();
    auto *outer = dyn_cast<ArraySectionExpr>(base->IgnoreParenImpCasts());
    if (outer) {
      base = addDimensions(outer);
      if (base->getType()->isPointerType())
        requireOneRow(*outer);
    } else {
      base = withShapeAsCast(*this, base);
    }
    Expr *lower = section->getLowerBound() ? section->getLowerBound() : number(0);
    Expr *step = section->getStride() ? section->getStride() : number(1);
    Expr *element = subscript(base, lower);
    Expr *count = section->getColonLocFirst().isValid() ? section->getLength() : number(1);
    if (!count)
      count = defaultLength(*section);
    addDimension(count, arithmetic(step, BO_Mul, sizeOf(element->getType())));
    return element;
  }

  /// Rows that are reached through pointers lie at no fixed distance from each other.
  void requireOneRow(const ArraySectionExpr &rows) {
    if (const auto *outer = dyn_cast<ArraySectionExpr>(rows.getBase()->IgnoreParenImpCasts()))
      requireOneRow(*outer);
    if (takesOne(context, rows))
      return;
    DiagnosticsEngine &diagnostics = context.getDiagnostics();
    reportError(diagnostics, rows.getExprLoc(),
                "cannot update a section of each pointer in a "
                "section; update the rows in a loop")
        << rows.getSourceRange();
  }

  /// As ((char *)strideBytes)[:count].
  void addDimension(Expr *count, Expr *strideBytes) {
    const QualType type = context.getPointerType(context.CharTy);
    Expr *address = CStyleCastExpr::Create(
        context, type, VK_PRValue, CK_IntegralToPointer, strideBytes, nullptr, {},
        context.getTrivialTypeSourceInfo(type), location, location);
    addClause(section(address, count), nullptr, OMPC_MAP_alloc, OMPC_MAP_MODIFIER_close);
  }

  void addClause(Expr *item, Expr *mapper, OpenMPMapClauseKind type,
                 OpenMPMapModifierKind modifier) {
    clauses_.push_back(mapOfExpression(context, item, mapper, type, modifier));
  }

  const OMPTargetUpdateDirective &update_;
  llvm::SmallVector<OMPClause *> clauses_;
};

} // namespace

REPLACE_IN_CLANG(generateUpdate, GenerateUpdate(),
                 "_ZN5clang7CodeGen15CodeGenFunction28EmitOMPTargetUpdateDirectiveERKNS_"
                 "24OMPTargetUpdateDirectiveE");

OMPTargetUpdateDirective *withShapesSpelledOut(const OMPTargetUpdateDirective &update) {
  return Speller(update).spelledOut();
}

Expr *iteratorsOf(const OMPClause *clause) {
  if (const auto *to = dyn_cast<OMPToClause>(clause))
    return to->getIteratorModifier();
  const auto *from = dyn_cast<OMPFromClause>(clause);
  return from ? from->getIteratorModifier() : nullptr;
}

void generateUpdate(FunctionGenerator &generator, const OMPTargetUpdateDirective &update) {
  const bool isMended = (needsSpelling<OMPToClause>(update) ||
                         needsSpelling<OMPFromClause>(update) || namesVariableTwice(update)) &&
                        llvm::none_of(update.clauses(), iteratorsOf) && updateShapes.isOn();
  generateUpdateInClang(generator, isMended ? *withShapesSpelledOut(update) : update);
}

} // namespace opencuda::mend
