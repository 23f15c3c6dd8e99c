// Clang: numbers the lambdas of an ordinary function as it mangles them, or in CUDA as it parses
//   them. The passes then disagree, and a launch runs another lambda's kernel or finds none.
// Right: a lambda's number comes from its line, unless the C++ ABI prescribes it.
// Test: tests/programs/openmp/unnamed_types.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/SourceNumbers.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lambdaNumbers = {};

namespace {

void renumber(CXXRecordDecl &lambda, const CXXMethodDecl &call) {
  const LangOptions &language = lambda.getLangOpts();
  if ((!language.OpenMP && !language.CUDA) || !lambdaNumbers.isOn())
    return;
  CXXRecordDecl::LambdaNumbering numbering = lambda.getLambdaNumbering();
  numbering.HasKnownInternalLinkage |= numbering.ManglingNumber == 0;
  // No host compiler sees a lambda that is marked __device__, so none has to agree on its name.
  const auto *device = call.getAttr<CUDADeviceAttr>();
  if (!numbering.HasKnownInternalLinkage && (!device || device->isImplicit()))
    return;
  numbering.ManglingNumber = takeSourceNumber(
      lambda, numbering.ContextDecl ? numbering.ContextDecl : cast<Decl>(scopeOf(lambda)));
  lambda.setLambdaNumbering(numbering);
}

} // namespace

REPLACE_IN_CLANG(startLambda, &Sema::ActOnStartOfLambdaDefinition,
                 "_ZN5clang4Sema28ActOnStartOfLambdaDefinitionERNS_16LambdaIntroducerERNS_"
                 "10DeclaratorERKNS_8DeclSpecE");
REPLACE_IN_CLANG(numberInstance, &Sema::handleLambdaNumbering,
                 "_ZN5clang4Sema21handleLambdaNumberingEPNS_13CXXRecordDeclEPNS_"
                 "13CXXMethodDeclESt8optionalINS1_15LambdaNumberingEE");

void startLambda(Sema &sema, LambdaIntroducer &introducer, Declarator &declarator,
                 const DeclSpec &specifiers) {
  const sema::LambdaScopeInfo &parsed = *cast<sema::LambdaScopeInfo>(sema.getCurFunction());
  startLambdaInClang(sema, introducer, declarator, specifiers);
  renumber(*parsed.Lambda, *parsed.CallOperator);
}

void numberInstance(Sema &sema, CXXRecordDecl *lambda, CXXMethodDecl *call,
                    std::optional<CXXRecordDecl::LambdaNumbering> given) {
  numberInstanceInClang(sema, lambda, call, given);
  if (!given)
    renumber(*lambda, *call);
}

} // namespace opencuda::mend
