// Clang: lets each pass choose its own variant of a metadirective in a target region, so the host
//   launches the kernel with the shape and the arguments of another one. It also never matches a
//   `construct` selector, and takes a condition that is not constant for false.
// Right: both passes choose for the GPU there, and know the constructs around the metadirective.
//   Such a condition is an error wherever DynamicConditions.cpp has left it.
// Test: tests/cli/openmp-device/loops-fill-the-gpu.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <llvm/Frontend/OpenMP/OMPContext.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;
using namespace llvm::omp;

extern const Mend metadirectives = {};

namespace {

constexpr std::pair<OpenMPDirectiveKind, TraitProperty> traitsOfConstructs[] = {
    {OMPD_target, TraitProperty::construct_target_target},
    {OMPD_teams, TraitProperty::construct_teams_teams},
    {OMPD_parallel, TraitProperty::construct_parallel_parallel},
    {OMPD_for, TraitProperty::construct_for_for},
    {OMPD_simd, TraitProperty::construct_simd_simd}};

/// Outermost first, from the innermost target construct on.
void addConstructs(OMPContext &context, const Directive &directive) {
  if (isOpenMPTargetExecutionDirective(directive.kind)) {
    const LangOptions &language = directive.sema.getLangOpts();
    if (!language.OpenMPIsTargetDevice && !language.OMPTargetTriples.empty())
      context.ActiveTraits = OMPContext(/*IsDeviceCompilation=*/true, language.OMPTargetTriples[0],
                                        llvm::Triple(), /*DeviceNum=*/-1)
                                 .ActiveTraits;
  } else if (directive.parent) {
    addConstructs(context, *directive.parent);
  }
  for (const OpenMPDirectiveKind leaf : getLeafConstructsOrSelf(directive.kind))
    for (const auto &[kind, trait] : traitsOfConstructs)
      if (kind == leaf)
        context.addTrait(trait);
}

/// The choice among a function's variants uses the same parts of Clang, and is left alone.
thread_local bool isInCall = false;

using MakeContext = void (*)(TargetOMPContext &, ASTContext &, std::function<void(StringRef)> &&,
                             const FunctionDecl *, ArrayRef<TraitProperty>, int);

} // namespace

REPLACE_IN_CLANG(chooseCallee, &SemaOpenMP::ActOnOpenMPCall,
                 "_ZN5clang10SemaOpenMP15ActOnOpenMPCallENS_12ActionResultIPNS_4ExprELb1EEEPNS_"
                 "5ScopeENS_14SourceLocationEN4llvm15MutableArrayRefIS3_EES7_S3_");

ExprResult chooseCallee(SemaOpenMP &sema, ExprResult call, Scope *scope, SourceLocation open,
                        MultiExprArg arguments, SourceLocation close, Expr *launch) {
  const llvm::SaveAndRestore inCall(isInCall, true);
  return chooseCalleeInClang(sema, call, scope, open, arguments, close, launch);
}

REPLACE_IN_CLANG(makeContext, MakeContext(),
                 "_ZN5clang16TargetOMPContextC1ERNS_10ASTContextEOSt8functionIFvN4llvm9StringRefEEE"
                 "PKNS_12FunctionDeclENS4_8ArrayRefINS4_3omp13TraitPropertyEEEi");

void makeContext(TargetOMPContext &context, ASTContext &tree, std::function<void(StringRef)> &&warn,
                 const FunctionDecl *caller, ArrayRef<TraitProperty> constructs, int device) {
  makeContextInClang(context, tree, std::move(warn), caller, constructs, device);
  if (const Directive *directive = currentDirective();
      directive && !isInCall && metadirectives.isOn())
    addConstructs(context, *directive);
}

REPLACE_IN_CLANG(readSelectors, &OMPTraitInfo::getAsVariantMatchInfo,
                 "_ZNK5clang12OMPTraitInfo21getAsVariantMatchInfoERNS_"
                 "10ASTContextERN4llvm3omp16VariantMatchInfoE");

void readSelectors(const OMPTraitInfo &traits, ASTContext &tree, VariantMatchInfo &match) {
  for (const OMPTraitSet &set : traits.Sets)
    for (const OMPTraitSelector &selector : set.Selectors)
      if (const Expr *condition = selector.ScoreOrCondition;
          selector.Kind == TraitSelector::user_condition && condition && !isInCall &&
          (condition->isValueDependent() || !condition->isIntegerConstantExpr(tree)) &&
          metadirectives.isOn()) {
        DiagnosticsEngine &diagnostics = tree.getDiagnostics();
        reportError(diagnostics, condition->getExprLoc(),
                    "a metadirective whose condition depends on a variable or a template parameter "
                    "must be a pragma, and its statement cannot declare a static variable");
        return;
      }
  readSelectorsInClang(traits, tree, match);
}

} // namespace opencuda::mend
