// Clang: keeps a task's private copies in a record of fixed size. So it refuses an array of
//   variable length in `private`, and crashes on one in a taskloop's `lastprivate`.
// Right: these copies need nothing from the task's creator, so the task makes them in its frame.
// Test: tests/programs/openmp/variable_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/hooks/RegionBody.h"
#include "driver/mend/openmp/hooks/Statements.h"
#include "driver/mend/openmp/hooks/VariableItems.h"

#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend variableTaskItems = {};

bool areTaskItemsMended() { return variableTaskItems.isOn(); }

namespace {

struct Item {
  VarDecl *original;
  VarDecl *copy;
  /// Only for `lastprivate`.
  std::optional<ElementCopy> lastValue = {};
};

struct Task {
  const OMPExecutableDirective *directive = nullptr;
  ArrayRef<Item> items = {};
};

thread_local Task current;

/// Among the parameters of a taskloop's region, the flag of the task with the last iteration.
constexpr unsigned isLastParameter = 8;

VarDecl *variableIn(const Expr *name) {
  return const_cast<VarDecl *>(cast<VarDecl>(cast<DeclRefExpr>(name)->getDecl()));
}

llvm::SmallVector<Item> itemsOf(const OMPExecutableDirective &task) {
  llvm::SmallVector<Item> items;
  for (const auto *clause : task.getClausesOfKind<OMPPrivateClause>())
    for (auto [item, copy] : llvm::zip(clause->varlist(), clause->private_copies()))
      if (hasVariableLength(item))
        items.push_back({variableIn(item), variableIn(copy)});
  for (const auto *clause : task.getClausesOfKind<OMPLastprivateClause>())
    for (auto [item, copy, destination, source, assignment] :
         llvm::zip(clause->varlist(), clause->private_copies(), clause->destination_exprs(),
                   clause->source_exprs(), clause->assignment_ops()))
      if (hasVariableLength(item))
        items.push_back(
            {variableIn(item), variableIn(copy), ElementCopy{destination, source, assignment}});
  return items;
}

/// Runs `generateBody` with each item declared anew, as a reference to its copy.
void generateWithCopies(FunctionGenerator &function, const CapturedDecl &region,
                        ArrayRef<Item> items, llvm::function_ref<void()> generateBody) {
  if (items.empty())
    return generateBody();
  const auto [original, copy, lastValue] = items.front();
  const Expressions make(region.getASTContext(), original->getLocation());
  const QualType type = original->getType().getNonReferenceType();
  copy->setType(type);
  if (Expr *construction = copy->getInit())
    construction->setType(type);
  generateVariable(function, *copy);

  VarDecl *destination = nullptr;
  if (lastValue) {
    destination =
        make.variable(copy->getDeclContext(), firstElementOf(make, make.nameOfCaptured(original)));
    generateVariable(function, *destination);
  }
  {
    const llvm::SaveAndRestore asReference(original->DeclType,
                                           make.context.getLValueReferenceType(type));
    const llvm::SaveAndRestore toCopy(original->Init, VarDecl::InitType(make.nameOf(copy)));
    generateVariable(function, *original);
    generateWithCopies(function, region, items.drop_front(), generateBody);
  }
  if (lastValue)
    generateStatement(
        function, make.onlyIf(make.valueOf(make.nameOf(region.getParam(isLastParameter))),
                              copyElements(make, type, make.nameOf(destination),
                                           firstElementOf(make, make.nameOf(copy)), *lastValue)));
}

using OutlineTask = llvm::Function *(*)(OpenMPGenerator &, const OMPExecutableDirective &,
                                        const VarDecl *, const VarDecl *, const VarDecl *,
                                        OpenMPDirectiveKind, const RegionBody &, bool, unsigned &);

} // namespace

void withVariableTaskItems(const OMPExecutableDirective &directive,
                           llvm::function_ref<void()> generate) {
  if (!isOpenMPTaskingDirective(directive.getDirectiveKind()) || !variableTaskItems.isOn())
    return generate();
  const llvm::SmallVector<Item> items = itemsOf(directive);
  if (items.empty())
    return generate();
  // An untied task would lose its frame on the way.
  removeClauses(directive, llvm::omp::OMPC_untied);
  HiddenItems hidden;
  for (const auto *clause : directive.getClausesOfKind<OMPPrivateClause>())
    hidden.hide(*clause, hasVariableLength);
  for (const auto *clause : directive.getClausesOfKind<OMPLastprivateClause>())
    hidden.hide(*clause, hasVariableLength);
  const llvm::SaveAndRestore outer(current, Task{&directive, items});
  generate();
}

REPLACE_IN_CLANG(outlineTask, OutlineTask(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime24emitTaskOutlinedFunctionERKNS_"
                 "22OMPExecutableDirectiveEPKNS_7VarDeclES7_S7_N4llvm3omp9DirectiveERKNS0_"
                 "15RegionCodeGenTyEbRj");

llvm::Function *outlineTask(OpenMPGenerator &generator, const OMPExecutableDirective &directive,
                            const VarDecl *thread, const VarDecl *part, const VarDecl *record,
                            OpenMPDirectiveKind kind, const RegionBody &body, bool isTied,
                            unsigned &partCount) {
  const RegionBody withCopies = {
      &body,
      [](const void *closure, FunctionGenerator &function, RegionBrackets &brackets) {
        const auto &inner = *static_cast<const RegionBody *>(closure);
        generateWithCopies(
            function, *current.directive->getInnermostCapturedStmt()->getCapturedDecl(),
            current.items, [&] { inner.generate(inner.closure, function, brackets); });
      },
      nullptr};
  return outlineTaskInClang(generator, directive, thread, part, record, kind,
                            current.directive == &directive ? withCopies : body, isTied, partCount);
}

} // namespace opencuda::mend
