// Where the address of a local variable goes: through calls, other local variables and regions.
#pragma once

#include "offload/codegen/openmp/RegionGraph.h"

namespace opencuda::codegen::openmp {

/// A value that leads to the variable: it points at it after `depth` loads.
struct Lead {
  llvm::Value *value = nullptr;
  unsigned depth = 0;
};

/// Each flag errs towards true.
struct PointerUses {
  bool isRead = false;
  bool isWritten = false;
  /// The address goes where it cannot be followed.
  bool escapes = false;
  /// It goes into an explicit task, which runs on the same thread.
  bool entersTask = false;
  /// `copyprivate` shows it to the team.
  bool isBroadcast = false;
  /// The parameters through which it enters parallel regions.
  std::vector<Lead> captures;
  /// Whether a use was passed over because `skip` said so.
  bool hasSkippedUse = false;
};

PointerUses findUses(const RegionGraph &program, Lead start,
                     llvm::function_ref<bool(const llvm::Instruction &)> skip = nullptr);

} // namespace opencuda::codegen::openmp
