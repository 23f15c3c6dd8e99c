// What the parts of the analysis share while they read one pass over one source.
#pragma once

#include "tools/migrate/analysis/Findings.h"
#include "tools/migrate/analysis/Names.h"
#include "tools/migrate/analysis/tree/TreeBuilder.h"

namespace opencuda::migrate {

struct Pass {
  clang::Sema &sema;
  Places &places;
  Names &names;
  Findings &findings;
  /// Null in a host pass.
  TreeBuilder *tree = nullptr;

  CudaProgram &program() const { return findings.program(); }
};

/// Finds what the syntax tree shows.
void walk(const Pass &pass);

} // namespace opencuda::migrate
