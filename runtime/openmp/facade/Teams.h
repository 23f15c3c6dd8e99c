// The number of teams for one kernel's launches. Left alone, libomptarget gives every long loop
// 3200, whatever the GPU.
#pragma once

#include "runtime/openmp/Abi.h"
#include "runtime/openmp/Gpu.h"
#include "targets/LaunchShape.h"

namespace opencuda::openmp::facade {

class Teams {
public:
  Teams(Gpu &gpu, const KernelConfiguration &configuration);

  /// `proposed` is libomptarget's choice, which stands unless the program has left the number open,
  /// and the region is a combined loop or has a reduction.
  unsigned choose(CUfunction kernel, const KernelArguments &region, unsigned proposed,
                  unsigned threads);

private:
  unsigned resident(CUfunction kernel, unsigned threads, unsigned sharedBytes);

  Gpu &gpu_;
  KernelConfiguration configuration_;
  targets::LaunchTuning tuning_;
  std::mutex mutex_;
  /// By threads and dynamic shared bytes.
  std::map<std::pair<unsigned, unsigned>, unsigned> resident_;
};

} // namespace opencuda::openmp::facade
