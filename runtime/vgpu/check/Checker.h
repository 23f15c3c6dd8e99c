// What the Driver API calls to have programs checked. Regions.h has the rest.
#pragma once

#include "runtime/vgpu/check/Region.h"
#include "runtime/vgpu/check/Settings.h"
#include "runtime/vgpu/exec/Launch.h"

namespace opencuda::vgpu::check {

/// Reads the settings and, if they ask for it, observes every module from now on.
std::optional<Failure> start();

/// With OPENCUDA_DEBUG, compiles all its kernels, so that breakpoints in them can be set.
void showToDebugger(const Module &module);

/// Kernels may use all host memory from now on.
void allowHostMemory();
bool isHostMemoryAllowed();

/// Where a launch runs.
struct Reach {
  int device = 0;
  /// Asked about the regions of other devices.
  std::function<bool(const Region &, bool writes)> allowsPeer;
};

/// In place of vgpu::launch(). A fault that a finding has explained has no message.
LaunchResult launch(const Kernel &kernel, Launch config, const Reach &reach);

} // namespace opencuda::vgpu::check
