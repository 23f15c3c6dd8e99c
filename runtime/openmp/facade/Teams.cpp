#include "runtime/openmp/facade/Teams.h"

#include "runtime/openmp/DeviceSettings.h"

#include <algorithm>

namespace opencuda::openmp::facade {

using loader::driver;

Teams::Teams(Gpu &gpu, const KernelConfiguration &configuration)
    : gpu_(gpu), configuration_(configuration),
      tuning_(targets::launchTuningFor(gpu.device().identity().sm)) {}

unsigned Teams::choose(CUfunction kernel, const KernelArguments &region, unsigned proposed,
                       unsigned threads) {
  static const bool isSetByEnvironment = readDeviceSettings().maxTeams != 0;
  if (region.teams[0] != 0 || isSetByEnvironment)
    return proposed;
  const bool hasReduction = configuration_.reductionBytes != 0;
  unsigned teams = proposed;
  if (configuration_.mode == KernelConfiguration::spmdMode && region.tripCount > threads) {
    const targets::LoopLaunch loop = {region.tripCount, threads,
                                      resident(kernel, threads, region.dynamicSharedBytes),
                                      hasReduction};
    // A team that does not fit at all is for the launch to report.
    if (loop.residentTeams)
      teams = targets::teamsFor(loop, tuning_);
  }
  // With a slot each, teams combine in a fixed order, and the result repeats from run to run.
  return hasReduction ? std::min<unsigned>(teams, configuration_.reductionSlots) : teams;
}

unsigned Teams::resident(CUfunction kernel, unsigned threads, unsigned sharedBytes) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, isNew] = resident_.try_emplace({threads, sharedBytes});
  if (isNew) {
    int multiprocessors = 0, onEach = 0;
    gpu_.require("count multiprocessors", driver().cuDeviceGetAttribute, &multiprocessors,
                 CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu_.device().handle());
    gpu_.require("query a kernel", driver().cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                 &onEach, kernel, threads, sharedBytes, CU_OCCUPANCY_DEFAULT);
    entry->second = multiprocessors * onEach;
  }
  return entry->second;
}

} // namespace opencuda::openmp::facade
