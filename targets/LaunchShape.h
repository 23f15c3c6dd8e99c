// How many teams an OpenMP loop gets when the program does not say.
#pragma once

#include <cstdint>

namespace opencuda::targets {

/// Each family has one. They are reasoned from memory bandwidth, and unmeasured.
struct LaunchTuning {
  /// A GPU starts blocks at a limited rate, so the faster its memory, the more each must do.
  unsigned iterationsPerThread = 4;
  /// Filling the GPU this many times over keeps the last, partly empty round from mattering.
  unsigned leastWaves = 8;
};

/// The defaults for a GPU that is newer than the table.
LaunchTuning launchTuningFor(unsigned sm);

struct LoopLaunch {
  std::uint64_t iterations = 0;
  unsigned threadsPerTeam = 0;
  /// How many teams of this kernel the whole GPU holds at a time.
  unsigned residentTeams = 0;
  bool hasReduction = false;
};

unsigned teamsFor(const LoopLaunch &loop, const LaunchTuning &tuning);

} // namespace opencuda::targets
