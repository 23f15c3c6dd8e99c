// Versions of PTX and of CUDA, and the first driver that knows each.
#pragma once

#include <compare>
#include <string>

namespace opencuda::targets {

struct PtxVersion {
  unsigned major = 0;
  unsigned minor = 0;

  auto operator<=>(const PtxVersion &) const = default;
  std::string text() const;
};

/// 1000 * major + 10 * minor, as cuDriverGetVersion reports it.
using CudaVersion = int;

/// "12.8"
std::string cudaVersionText(CudaVersion version);

/// "r570 (CUDA 12.8)", or "CUDA 14.0" for a version whose driver branch is not known.
std::string driverText(CudaVersion version);

/// The CUDA version that a driver branch supports: 12020 for 535. Past the table it is an estimate.
CudaVersion cudaVersionOfDriver(unsigned branch);

/// The CUDA version of the first driver that compiles this PTX.
CudaVersion firstDriverFor(PtxVersion version);

/// The newest PTX that a driver or toolkit of this CUDA version compiles.
PtxVersion newestPtxFor(CudaVersion version);

} // namespace opencuda::targets
