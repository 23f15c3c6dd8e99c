// Clang: refuses two parts of one variable in a `target update`, such as a[0:2] and a[6:2], or a
//   pointer and its section. It applies the restrictions of the map clause.
// Right: each is copied. Clang checks each item as if it were in a directive of its own.
// Test: tests/programs/openmp/host_member_sections.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend updatedParts = {};

// Directive.cpp replaces these two, and must not hear of the directives that are made up here.
void openBlock(SemaOpenMP &, OpenMPDirectiveKind, const DeclarationNameInfo &, Scope *,
               SourceLocation) asm("__real__ZN5clang10SemaOpenMP19StartOpenMPDSABlockEN4llvm3omp9Di"
                                   "rectiveERKNS_19DeclarationNameInfoEPNS_5ScopeENS_"
                                   "14SourceLocationE");
void closeBlock(SemaOpenMP &,
                Stmt *) asm("__real__ZN5clang10SemaOpenMP17EndOpenMPDSABlockEPNS_4StmtE");

namespace {

/// Set while an item has a directive of its own.
thread_local SemaOpenMP *isolating;

} // namespace

void isolateUpdatedItem() {
  endIsolation();
  const Directive *update = currentDirective();
  if (!update || update->kind != llvm::omp::OMPD_target_update || !updatedParts.isOn())
    return;
  isolating = &update->sema;
  openBlock(*isolating, update->kind, {}, isolating->SemaRef.getCurScope(), update->location);
}

void endIsolation() {
  if (SemaOpenMP *sema = std::exchange(isolating, nullptr))
    closeBlock(*sema, nullptr);
}

} // namespace opencuda::mend
