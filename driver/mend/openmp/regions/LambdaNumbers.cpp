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

/// The call operators that have been renumbered for the sake of a lambda inside them.
thread_local llvm::DenseSet<const CXXMethodDecl *> enclosing;

/// A macro may put lambdas on its line that only one pass sees, but none that a kernel is given.
void numberByLine(CXXRecordDecl &lambda, bool namesKernels) {
  CXXRecordDecl::LambdaNumbering numbering = lambda.getLambdaNumbering();
  numbering.HasKnownInternalLinkage |= numbering.ManglingNumber == 0;
  numbering.ManglingNumber = takeSourceNumber(
      lambda, numbering.ContextDecl ? numbering.ContextDecl : cast<Decl>(scopeOf(lambda)),
      namesKernels);
  lambda.setLambdaNumbering(numbering);
}

bool isMarkedDevice(const CXXMethodDecl &call) {
  const auto *device = call.getAttr<CUDADeviceAttr>();
  return device && !device->isImplicit();
}

/// The numbers of the lambdas around one are part of its name.
void renumberEnclosing(const CXXRecordDecl &lambda) {
  for (auto *call = dyn_cast<CXXMethodDecl>(const_cast<DeclContext *>(scopeOf(lambda)));
       call && call->getParent()->isLambda();
       call = dyn_cast<CXXMethodDecl>(const_cast<DeclContext *>(scopeOf(*call->getParent())))) {
    // An instance of a generic lambda's body comes too late, but its pattern has been here.
    if (isMarkedDevice(*call) || call->getPrimaryTemplate() || !enclosing.insert(call).second)
      return;
    if (enclosing.size() == 1)
      lambda.getASTContext().AddDeallocation([](void *) { enclosing.clear(); }, nullptr);
    numberByLine(*call->getParent(), true);
  }
}

void renumber(CXXRecordDecl &lambda, const CXXMethodDecl &call) {
  const LangOptions &language = lambda.getLangOpts();
  if ((!language.OpenMP && !language.CUDA) || !lambdaNumbers.isOn())
    return;
  // No host compiler sees a lambda that is marked __device__, so none has to agree on its name.
  if (isMarkedDevice(call)) {
    numberByLine(lambda, true);
    renumberEnclosing(lambda);
  } else if (lambda.hasKnownLambdaInternalLinkage() || lambda.getLambdaManglingNumber() == 0) {
    numberByLine(lambda, false);
  }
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
