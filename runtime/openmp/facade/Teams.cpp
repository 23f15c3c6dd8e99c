#include "runtime/openmp/facade/Teams.h"

#include "runtime/openmp/DeviceSettings.h"

namespace opencuda::openmp::facade {

using loader::driver;

Teams::Teams(Gpu &gpu, const KernelConfiguration &configuration)
    : gpu_(gpu), configuration_(configuration),
      tuning_(targets::launchTuningFor(gpu.device().identity().sm)) {}

unsigned Teams::choose(CUfunction kernel, const KernelArguments &region, unsigned proposed,
                       unsigned threads) {
  static const bool isSetByEnvironment = readDeviceSettings().maxTeams != 0;
  if (configuration_.mode != KernelConfiguration::spmdMode || region.tripCount <= threads ||
      region.teams[0] != 0 || isSetByEnvironment)
    return proposed;
  const targets::LoopLaunch loop = {region.tripCount, threads,
                                    resident(kernel, threads, region.dynamicSharedBytes),
                                    configuration_.reductionBytes != 0};
  // A team that does not fit at all is for the launch to report.
  return loop.residentTeams ? targets::teamsFor(loop, tuning_) : proposed;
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
