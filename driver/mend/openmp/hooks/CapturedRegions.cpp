// A directive's body is in one captured region for each construct that it combines. This follows
// the outermost.
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include "driver/mend/Mend.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

namespace {

using Parameters = ArrayRef<Sema::CapturedParamNameType>;
using Start = void (*)(Sema &, SourceLocation, Scope *, CapturedRegionKind, Parameters, unsigned);

Directive *directiveInContext(const Sema &sema) {
  Directive *directive = currentDirective();
  return directive && sema.CurContext == directive->context ? directive : nullptr;
}

} // namespace

REPLACE_IN_CLANG(startCapturedRegion, Start(),
                 "_ZN5clang4Sema24ActOnCapturedRegionStartENS_14SourceLocationEPNS_5ScopeENS_"
                 "18CapturedRegionKindEN4llvm8ArrayRefISt4pairINS5_9StringRefENS_8QualTypeEEEEj");
REPLACE_IN_CLANG(endCapturedRegion, &Sema::ActOnCapturedRegionEnd,
                 "_ZN5clang4Sema22ActOnCapturedRegionEndEPNS_4StmtE");

void startCapturedRegion(Sema &sema, SourceLocation location, Scope *scope, CapturedRegionKind kind,
                         Parameters parameters, unsigned level) {
  if (const Directive *directive = directiveInContext(sema))
    hideReducedMembers(*directive);
  startCapturedRegionInClang(sema, location, scope, kind, parameters, level);
}

StmtResult endCapturedRegion(Sema &sema, Stmt *body) {
  captureCopiedArrays(body);
  StmtResult region = endCapturedRegionInClang(sema, body);
  if (Directive *directive = directiveInContext(sema)) {
    restoreReducedMembers(*directive);
    mapSharedItems(*directive);
  }
  const Directive *closed = directiveInContext(sema);
  if (const Directive *outer = closed ? closed->parent : currentDirective();
      outer && region.isUsable())
    captureLengthsOf(*cast<CapturedStmt>(region.get()), *outer);
  return region;
}

} // namespace opencuda::mend
