// Clang: names a target region in a generic lambda after the function around the lambda, so the
//   device pass generates it from the template and not from each instance. That crashes, or gives
//   all instances one kernel.
// Right: each instance has regions of its own. Both passes name them after the instance.
// Test: tests/programs/openmp/last_values.cpp
#include "driver/mend/openmp/hooks/Kernels.h"

#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend genericLambdas = {};

void generateRegionsIn(OpenMPGenerator &, const Stmt *,
                       StringRef parent) asm("_ZN5clang7CodeGen15CGOpenMPRuntime29scanForTargetRegi"
                                             "onsFunctionsEPKNS_4StmtEN4llvm9StringRefE");

namespace {

/// The same in both passes, unlike the generator's, which numbers lambdas as it meets them.
std::string stableNameOf(const CXXMethodDecl &instance) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  ASTContext &context = instance.getASTContext();
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics()));
  mangler->mangleName(GlobalDecl(&instance), stream);
  // Instances for two lambdas as arguments would otherwise look alike.
  const auto siblings = instance.getPrimaryTemplate()->specializations();
  stream << '_' << std::distance(siblings.begin(), llvm::find(siblings, &instance));
  return name;
}

const CXXMethodDecl *asInstance(const DeclContext *context) {
  const auto *method = dyn_cast<CXXMethodDecl>(context);
  return isGenericLambdaCallOperatorSpecialization(method) && genericLambdas.isOn() ? method
                                                                                    : nullptr;
}

using OutlineOnHost = void (*)(OpenMPGenerator &, const OMPExecutableDirective &, StringRef,
                               llvm::Function *&, llvm::Constant *&, bool, const RegionBody &);
using VisitFunction = bool (*)(OpenMPGenerator &, GlobalDecl);

} // namespace

bool isInGenericLambdaPattern(const OMPExecutableDirective &target) {
  return target.getInnermostCapturedStmt()->getCapturedDecl()->isDependentContext() &&
         genericLambdas.isOn();
}

REPLACE_IN_CLANG(outlineOnHost, OutlineOnHost(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime26emitTargetOutlinedFunctionERKNS_"
                 "22OMPExecutableDirectiveEN4llvm9StringRefERPNS5_8FunctionERPNS5_8ConstantEbRKNS0_"
                 "15RegionCodeGenTyE");
REPLACE_IN_CLANG(visitFunction, VisitFunction(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime19emitTargetFunctionsENS_10GlobalDeclE");

void outlineOnHost(OpenMPGenerator &generator, const OMPExecutableDirective &directive,
                   StringRef parent, llvm::Function *&function, llvm::Constant *&id, bool isEntry,
                   const RegionBody &body) {
  const CXXMethodDecl *instance = nullptr;
  for (const DeclContext *context = directive.getInnermostCapturedStmt()->getCapturedDecl();
       !instance && context->isFunctionOrMethod();
       context = getLambdaAwareParentOfDeclContext(const_cast<DeclContext *>(context)))
    instance = asInstance(context);
  const std::string name = instance ? stableNameOf(*instance) : parent.str();
  outlineOnce(directive, name, function, id, [&] {
    outlineOnHostInClang(generator, directive, name, function, id, isEntry, body);
  });
}

bool visitFunction(OpenMPGenerator &generator, GlobalDecl declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(declaration.getDecl());
      function && function->getLangOpts().OpenMPIsTargetDevice)
    if (const CXXMethodDecl *instance = asInstance(function))
      generateRegionsIn(generator, instance->getBody(), stableNameOf(*instance));
  return visitFunctionInClang(generator, namesakeOfRegions(declaration));
}

} // namespace opencuda::mend
