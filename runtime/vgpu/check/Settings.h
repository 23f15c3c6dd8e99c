// The variables that steer the checker and the debugger. docs/checking.md describes them.
#pragma once

#include "offload/abi/Finding.h"

#include <chrono>
#include <cstdint>
#include <optional>

namespace opencuda::vgpu::check {

struct Settings {
  Kinds kinds;
  /// 0 for the engine's usual order.
  std::uint64_t seed = 0;
  /// How long a loop that can do nothing but wait may wait.
  std::chrono::duration<double> patience{3};
  bool debug = false;

  /// Whether values carry a note of having come from nowhere.
  bool tracksValues() const { return kinds.has(Kind::Init) || kinds.has(Kind::Sync); }
  /// If not, only an access that leaves the bounds of the one before it calls the checker.
  bool seesEveryAccess() const { return tracksValues() || kinds.has(Kind::Race); }
};

/// All off until readSettings() has succeeded, and constant from then on.
inline Settings settings;

std::optional<Failure> readSettings();

} // namespace opencuda::vgpu::check
