// Clang: as OpenMP 4.5, applies `defaultmap(tofrom: scalar)` to pointers too, so the region gets
//   the host's addresses. It also refuses to map a variable that is in a data-sharing clause, which
//   other mends rely on.
// Right: a pointer is still a section of length zero, as later versions have it. Clang knows both
//   rules from 5.0 on, so it reads each target construct as 5.0.
// Test: tests/programs/openmp/version_45.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend olderTargets = {};

namespace {

constexpr unsigned oldestForTargets = 50;

/// Each directive has an evaluation context of its own, which starts and ends with it.
struct Construct {
  const Sema *sema;
  size_t contextDepth;
  unsigned version;
};
thread_local std::optional<Construct> raised;

void setVersion(Sema &sema, unsigned version) {
  const_cast<LangOptions &>(sema.getLangOpts()).OpenMP = version;
}

using Purpose = Sema::ExpressionEvaluationContextRecord::ExpressionKind;
using StartContext = void (Sema::*)(Sema::ExpressionEvaluationContext, Decl *, Purpose);

} // namespace

REPLACE_IN_CLANG(
    startEvaluationContext, StartContext(&Sema::PushExpressionEvaluationContext),
    "_ZN5clang4Sema31PushExpressionEvaluationContextENS0_27ExpressionEvaluationContextEPNS_"
    "4DeclENS0_33ExpressionEvaluationContextRecord14ExpressionKindE");
REPLACE_IN_CLANG(endEvaluationContext, &Sema::PopExpressionEvaluationContext,
                 "_ZN5clang4Sema30PopExpressionEvaluationContextEv");

void startEvaluationContext(Sema &sema, Sema::ExpressionEvaluationContext kind, Decl *owner,
                            Purpose purpose) {
  startEvaluationContextInClang(sema, kind, owner, purpose);
  const unsigned version = sema.getLangOpts().OpenMP;
  if (version == 0 || version >= oldestForTargets)
    return;
  if (const Directive *directive = currentDirective();
      directive && isOpenMPTargetExecutionDirective(directive->kind) && olderTargets.isOn()) {
    raised = {.sema = &sema, .contextDepth = sema.ExprEvalContexts.size(), .version = version};
    setVersion(sema, oldestForTargets);
  }
}

void endEvaluationContext(Sema &sema) {
  endEvaluationContextInClang(sema);
  if (raised && raised->sema == &sema && sema.ExprEvalContexts.size() < raised->contextDepth) {
    setVersion(sema, raised->version);
    raised.reset();
  }
}

} // namespace opencuda::mend
