#include "targets/LaunchShape.h"

#include "Families.h"

#include <algorithm>

namespace opencuda::targets {

LaunchTuning launchTuningFor(unsigned sm) {
  const std::span<const Processor> members[] = {OPENCUDA_FAMILIES};
  const LaunchTuning tunings[] = {OPENCUDA_LAUNCH_TUNINGS};
  for (std::size_t family = 0; family < std::size(members); ++family)
    if (std::ranges::count(members[family], sm, &Processor::sm))
      return tunings[family];
  return {};
}

unsigned teamsFor(const LoopLaunch &loop, const LaunchTuning &tuning) {
  const std::uint64_t useful = (loop.iterations - 1) / loop.threadsPerTeam + 1;
  // Each team of a reduction ends with barriers, fences and atomics, so there is a single wave.
  const std::uint64_t wanted =
      loop.hasReduction ? loop.residentTeams
                        : std::max<std::uint64_t>(useful / tuning.iterationsPerThread,
                                                  loop.residentTeams * tuning.leastWaves);
  // A loop's 32-bit counter steps by the whole grid, and must not wrap on its last step.
  constexpr std::uint64_t wrap = 1ULL << 32, largeGrid = 1 << 24, smallGrid = 1 << 18;
  const bool isNearWrap = loop.iterations < wrap && loop.iterations + largeGrid >= wrap;
  const std::uint64_t mostThreads = isNearWrap ? smallGrid : largeGrid;
  return std::min({useful, wanted, mostThreads / loop.threadsPerTeam});
}

} // namespace opencuda::targets
