// Clang: a function of the other side is no candidate for a call, and a __host__ __device__
//   function that calls one is an error.
// Right: nvcc picks an overload whatever its side, and judges the call only in code that it
//   generates, at the end of the file. So `decltype` may name any function, and one that has only a
//   plain declaration so far may turn out to be __host__ __device__. A __host__ __device__ function
//   may call a __host__ one, with a warning that a pragma can switch off. An instance of a template
//   may call a __device__ one too. A constexpr function serves both sides, and host code may take
//   the address of a __device__ function.
// Test: tests/cli/nvcc/calls-across-sides.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/cuda/StandIns.h"
#include "driver/mend/cuda/Warnings.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/Builtins.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend callsAcrossSides;

REPLACE_IN_CLANG(identifyPreference, &SemaCUDA::IdentifyPreference,
                 "_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_");
REPLACE_IN_CLANG(checkCall, &SemaCUDA::CheckCall,
                 "_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE");

namespace {

using enum CUDAFunctionTarget;

struct Call {
  SourceLocation location;
  FunctionDecl *caller;
  FunctionDecl *callee;
};

class Judge;
/// That of the running parse. Precompiled headers have none, and their calls are judged at once.
thread_local Judge *judge = nullptr;

bool judgeCall(SemaCUDA &sema, const Call &call);

class Judge : public SemaConsumer {
public:
  ~Judge() override { judge = nullptr; }

  std::vector<Call> postponed;
  /// A pragma has asked for no warnings in the next function.
  bool sparesNext = false;
  /// The places of such functions' names, which their templates' instances share.
  llvm::DenseSet<SourceLocation> spared;

private:
  void InitializeSema(Sema &sema) override {
    sema_ = &sema;
    judge = this;
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (!postponed.empty()) {
      // Clang has already reported those that it held back.
      sema_->DeviceDeferredDiags.clear();
      for (const Call &call : std::exchange(postponed, {})) {
        const Sema::ContextRAII inCaller(*sema_, call.caller);
        judgeCall(sema_->CUDA(), call);
      }
      if (!sema_->DeviceDeferredDiags.empty())
        sema_->emitDeferredDiags();
    }
    judge = nullptr;
  }

  Sema *sema_ = nullptr;
};

class SparingPragma : public PragmaHandler {
public:
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override {
    if (judge)
      judge->sparesNext = true;
  }
};

Consumer startJudging(CompilerInstance &compiler) {
  if (!compiler.getLangOpts().CUDA)
    return nullptr;
  for (const char *name : {"nv_exec_check_disable", "hd_warning_disable"})
    compiler.getPreprocessor().AddPragmaHandler(new SparingPragma(name));
  return std::make_unique<Judge>();
}

bool isInSystemHeader(const FunctionDecl &function) {
  return function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

bool isEvaluatedAtRunTime(Sema &sema) {
  const auto &context = sema.currentEvaluationContext();
  return !context.isUnevaluated() && !context.isConstantEvaluated();
}

/// Where the name has an overload for the caller's side, the call is meant for that one.
bool hasNameOnOneSide(SemaCUDA &sema, const FunctionDecl &callee) {
  return llvm::all_of(overloadsOf(callee), [&](const FunctionDecl *other) {
    return other->isImplicit() || sema.IdentifyTarget(other) == sema.IdentifyTarget(&callee);
  });
}

/// Whether the other side has a function of the same name and parameters.
bool hasCounterpart(SemaCUDA &sema, FunctionDecl &callee) {
  FunctionDecl *written =
      callee.getPrimaryTemplate() ? callee.getPrimaryTemplate()->getTemplatedDecl() : &callee;
  return llvm::any_of(overloadsOf(callee), [&](FunctionDecl *other) {
    return writtenSpaceOf(*other) != writtenSpaceOf(*written) &&
           !sema.SemaRef.IsOverload(other, written, /*UseMemberUsingDeclRules=*/false,
                                    /*ConsiderCudaAttrs=*/false);
  });
}

bool isRelaxedConstexpr(SemaCUDA &sema, const FunctionDecl &callee) {
  return callee.isConstexpr() && callee.isUserProvided() && !callee.isImplicit() &&
         !isLambdaCallOperator(&callee) &&
         (!isInSystemHeader(callee) || hasNameOnOneSide(sema, callee)) &&
         !hasCounterpart(sema, const_cast<FunctionDecl &>(callee));
}

/// Of a function that Clang would not consider.
bool isCandidate(SemaCUDA &sema, const FunctionDecl &callee) {
  if (callee.isImplicit() && !callee.getBuiltinID())
    return false;
  if (isRelaxedConstexpr(sema, callee))
    return true;
  if (isEvaluatedAtRunTime(sema.SemaRef))
    return !isInSystemHeader(callee) && !callee.isImplicit() && hasNameOnOneSide(sema, callee);
  return !isInSystemHeader(callee) || hasNameOnOneSide(sema, callee);
}

bool mayGainDeviceSide(SemaCUDA &sema, const FunctionDecl &callee) {
  const FunctionDecl *pattern = callee.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return judge && !sema.SemaRef.isSFINAEContext() && !callee.isImplicit() &&
         sema.IdentifyTarget(&callee) == Host && !(pattern ? *pattern : callee).isDefined() &&
         !isInSystemHeader(callee) && hasNameOnOneSide(sema, callee);
}

/// For nvcc, a lambda without a qualifier has the space of the function around it.
const FunctionDecl *functionThatGivesSpace(const FunctionDecl *function) {
  while (function && isLambdaCallOperator(function) &&
         SemaCUDA::isImplicitHostDeviceFunction(function))
    function = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod());
  return function;
}

bool isTolerated(SemaCUDA &sema, const Call &call) {
  const FunctionDecl *caller = functionThatGivesSpace(call.caller);
  if (!caller || sema.IdentifyTarget(caller) != HostDevice ||
      sema.getLangOpts().OpenMPIsTargetDevice)
    return false;
  if (sema.getLangOpts().CUDAIsDevice)
    return sema.IdentifyTarget(call.callee) == Host &&
           !sema.getASTContext().BuiltinInfo.isTSBuiltin(call.callee->getBuiltinID());
  return sema.IdentifyTarget(call.callee) == Device &&
         (caller->isTemplated() || caller->isTemplateInstantiation() || hasMergedSpace(*caller));
}

bool isSpared(const FunctionDecl *function) {
  for (; judge && function;
       function = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod())) {
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    if (llvm::any_of((pattern ? pattern : function)->redecls(), [](const FunctionDecl *each) {
          return judge->spared.contains(each->getLocation());
        }))
      return true;
  }
  return false;
}

void warnIfGenerated(Sema &sema, const Call &call) {
  using Builder = Sema::SemaDiagnosticBuilder;
  const bool isGenerated =
      sema.getEmissionStatus(call.caller) == Sema::FunctionEmissionStatus::Emitted;
  Builder(isGenerated ? Builder::K_Immediate : Builder::K_Deferred, call.location,
          hostCallOnDevice.idIn(sema.getDiagnostics()), call.caller, sema)
      << call.callee << call.caller;
}

/// Whether the function's name ends an operand, so that no call follows.
bool onlyTakesAddress(SemaCUDA &sema, const Call &call) {
  const SourceManager &sources = sema.SemaRef.getSourceManager();
  const auto *method = dyn_cast<CXXMethodDecl>(call.callee);
  if (call.location.isInvalid() || !call.callee->getIdentifier() ||
      (method && method->isInstance()) || sema.IdentifyTarget(call.callee) != Device ||
      sema.getLangOpts().OpenMPIsTargetDevice)
    return false;
  const std::optional<Token> next =
      Lexer::findNextToken(call.location, sources, sema.getLangOpts());
  if (!next)
    return false;
  if (next->isNot(tok::r_paren))
    return next->isOneOf(tok::comma, tok::semi, tok::r_brace);
  const std::optional<Token> after =
      Lexer::findNextToken(next->getLocation(), sources, sema.getLangOpts());
  return after && after->isNot(tok::l_paren);
}

bool judgeCall(SemaCUDA &sema, const Call &call) {
  if (identifyPreferenceInClang(sema, call.caller, call.callee) > SemaCUDA::CFP_WrongSide)
    return checkCallInClang(sema, call.location, call.callee);
  if (onlyTakesAddress(sema, call)) {
    requestStandIn(*call.callee);
    return true;
  }
  if (!isTolerated(sema, call))
    return checkCallInClang(sema, call.location, call.callee);
  requestStandIn(*call.callee);
  if (sema.getLangOpts().CUDAIsDevice && !isSpared(call.caller) &&
      !SemaCUDA::isImplicitHostDeviceFunction(functionThatGivesSpace(call.caller)) &&
      sema.LocsWithCUDACallDiags.insert({call.caller, call.location}).second)
    warnIfGenerated(sema.SemaRef, call);
  return true;
}

/// Host code that calls it means the host function of its plain prototype.
bool hasPlainPrototype(SemaCUDA &sema, const FunctionDecl &callee) {
  return sema.IdentifyTarget(&callee) == Device && hasMergedSpace(callee);
}

} // namespace

SemaCUDA::CUDAFunctionPreference identifyPreference(SemaCUDA &sema, const FunctionDecl *caller,
                                                    const FunctionDecl *callee) {
  const auto preference = identifyPreferenceInClang(sema, caller, callee);
  if (preference > SemaCUDA::CFP_WrongSide || !callsAcrossSides.isOn())
    return preference;
  if (hasPlainPrototype(sema, *callee))
    return SemaCUDA::CFP_HostDevice;
  return preference == SemaCUDA::CFP_Never &&
                 llvm::is_contained({Host, Device}, sema.IdentifyTarget(callee)) &&
                 (caller || !isEvaluatedAtRunTime(sema.SemaRef)) && isCandidate(sema, *callee)
             ? SemaCUDA::CFP_WrongSide
             : preference;
}

bool checkCall(SemaCUDA &sema, SourceLocation location, FunctionDecl *callee) {
  const Call call = {location, sema.SemaRef.getCurFunctionDecl(/*AllowLambda=*/true), callee};
  if (!call.caller || !isEvaluatedAtRunTime(sema.SemaRef) ||
      identifyPreferenceInClang(sema, call.caller, callee) > SemaCUDA::CFP_WrongSide ||
      !callsAcrossSides.isOn())
    return checkCallInClang(sema, location, callee);
  if (isRelaxedConstexpr(sema, *callee))
    widenToBothSides(sema.SemaRef, *callee);
  else if (mayGainDeviceSide(sema, *callee))
    judge->postponed.push_back(call);
  else if (!hasPlainPrototype(sema, *callee))
    return judgeCall(sema, call);
  return true;
}

void applySparingPragma(const Decl &declaration) {
  if (judge && isa<FunctionDecl>(declaration) && std::exchange(judge->sparesNext, false))
    judge->spared.insert(declaration.getLocation());
}

const Mend callsAcrossSides = {.watch = startJudging};

} // namespace opencuda::mend
