// Clang: device code cannot call a function that has only a plain declaration so far.
// Right: nvcc accepts the call if the function turns out to be __host__ __device__. So it is judged
//   at the end of the file.
// Test: tests/programs/cuda/redeclared_spaces.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace opencuda::mend {

using namespace clang;

REPLACE_IN_CLANG(identifyPreference, &SemaCUDA::IdentifyPreference,
                 "_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_");
REPLACE_IN_CLANG(checkCall, &SemaCUDA::CheckCall,
                 "_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE");

namespace {

class LateCheck;
/// That of the running parse. Precompiled headers have none, and keep Clang's rule.
thread_local LateCheck *lateCheck = nullptr;

class LateCheck : public SemaConsumer {
public:
  struct Call {
    SourceLocation location;
    FunctionDecl *caller;
    FunctionDecl *callee;
  };

  ~LateCheck() override { lateCheck = nullptr; }

  std::vector<Call> calls;

private:
  void InitializeSema(Sema &sema) override {
    sema_ = &sema;
    lateCheck = this;
  }

  void HandleTranslationUnit(ASTContext &) override {
    lateCheck = nullptr;
    for (const Call &call : calls) {
      const Sema::ContextRAII inCaller(*sema_, call.caller);
      checkCallInClang(sema_->CUDA(), call.location, call.callee);
    }
  }

  Sema *sema_ = nullptr;
};

/// Where the name has an overload for the device, the call is meant for that one.
bool mayGainDeviceSide(SemaCUDA &sema, const FunctionDecl &callee) {
  const FunctionDecl *pattern = callee.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const auto isHostOnly = [&](const FunctionDecl *function) {
    return function->isImplicit() || sema.IdentifyTarget(function) == CUDAFunctionTarget::Host;
  };
  return lateCheck && !sema.SemaRef.isSFINAEContext() && !callee.isImplicit() &&
         isHostOnly(&callee) && !(pattern ? *pattern : callee).isDefined() &&
         !sema.SemaRef.getSourceManager().isInSystemHeader(callee.getLocation()) &&
         llvm::all_of(overloadsOf(callee), isHostOnly);
}

Consumer checkAtEnd(CompilerInstance &compiler) {
  return compiler.getLangOpts().CUDA ? std::make_unique<LateCheck>() : nullptr;
}

} // namespace

SemaCUDA::CUDAFunctionPreference identifyPreference(SemaCUDA &sema, const FunctionDecl *caller,
                                                    const FunctionDecl *callee) {
  const auto preference = identifyPreferenceInClang(sema, caller, callee);
  return preference == SemaCUDA::CFP_Never && caller && mayGainDeviceSide(sema, *callee)
             ? SemaCUDA::CFP_WrongSide
             : preference;
}

bool checkCall(SemaCUDA &sema, SourceLocation location, FunctionDecl *callee) {
  FunctionDecl *caller = sema.SemaRef.getCurFunctionDecl(/*AllowLambda=*/true);
  const auto &context = sema.SemaRef.currentEvaluationContext();
  if (!caller || context.isUnevaluated() || context.isConstantEvaluated() ||
      identifyPreferenceInClang(sema, caller, callee) > SemaCUDA::CFP_WrongSide ||
      !mayGainDeviceSide(sema, *callee))
    return checkCallInClang(sema, location, callee);
  lateCheck->calls.push_back({location, caller, callee});
  return true;
}

extern const Mend callBeforeDefinition = {.watch = checkAtEnd};

} // namespace opencuda::mend
