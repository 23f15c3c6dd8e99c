// Moves collectives out of expressions that only some work-items evaluate.
#pragma once

#include "tools/migrate/opencl/warps/Harmless.h"
#include "tools/migrate/opencl/warps/Locals.h"

namespace opencuda::migrate::opencl {

/// A bool that says whether CUDA would have brought this work-item here; null if it brings all.
using Flag = const device::Variable *;

device::Expression both(Flag flag, device::Expression condition);
device::Expression negated(device::Expression condition);
/// Appends `statements`, for the work-items whose flag is set.
void guard(Flag flag, Statements statements, Statements &out);

/// What must be evaluated first is appended to `out`, which every work-item runs.
class Hoister {
public:
  /// `flagged` are the functions that take their caller's flag as a last argument. Those that turn
  /// out to need it are added.
  Hoister(const Uniformity &uniformity, const Harmless &harmless, Locals &locals,
          std::set<const device::Function *> &flagged)
      : uniformity_(uniformity), harmless_(harmless), locals_(locals), flagged_(flagged) {}

  /// An expression that all work-items must evaluate. It has the value for those of `flag`.
  device::Expression forAll(device::Expression expression, Flag flag, Statements &out);
  /// What is left for the work-items of `flag` to evaluate, free of collectives.
  device::Expression hoist(device::Expression expression, Flag flag, Statements &out);
  /// For all: whether the flag is set and the condition holds.
  device::Expression condition(device::Expression condition, Flag flag, Statements &out);
  void evaluate(device::Expression expression, Flag flag, Statements &out);

private:
  device::Expression joinCollective(device::Expression call, Flag flag, Statements &out);
  device::Expression hoistShortCircuit(device::Expression expression, Flag flag, Statements &out);
  const device::Variable &name(llvm::StringRef name, device::Expression value, Statements &out);

  const Uniformity &uniformity_;
  const Harmless &harmless_;
  Locals &locals_;
  std::set<const device::Function *> &flagged_;
};

} // namespace opencuda::migrate::opencl
