// What a program would find on this machine, for `opencuda devices` and `opencuda doctor`. They
// open the loader of their own installation, so the layout need not stay the same between releases.
#pragma once

#include "targets/Version.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace opencuda::loader {

struct Survey {
  struct Gpu {
    std::string name;
    unsigned sm = 0;
    std::array<std::uint8_t, 16> uuid = {};
    std::size_t memoryBytes = 0;
    int multiprocessors = 0;
    /// By device number: whether this one's kernels can use that one's memory.
    std::vector<bool> reaches;
  };

  /// Empty if the devices could be listed.
  std::string problem;
  bool isVirtual = false;
  /// 0 where there is no driver.
  targets::CudaVersion driverVersion = 0;
  std::vector<Gpu> gpus;
};

/// Starts the driver, but creates no context.
extern "C" [[gnu::visibility("default")]] void opencudaSurvey(Survey &survey);

} // namespace opencuda::loader
