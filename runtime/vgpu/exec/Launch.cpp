#include "runtime/vgpu/exec/Launch.h"

#include "runtime/vgpu/exec/Grid.h"
#include "runtime/vgpu/exec/KernelCode.h"
#include "runtime/vgpu/exec/Signals.h"
#include "runtime/vgpu/exec/Workers.h"

namespace opencuda::vgpu {

std::optional<Fault> compile(const Kernel &kernel) { return kernel.code->compile(); }

LaunchResult launch(const Kernel &kernel, const Launch &config) {
  if (std::optional<Fault> fault = compile(kernel))
    return {.fault = std::move(fault)};
  const std::optional<DeviceAddress> workspace =
      config.cooperative ? mapPages(MemoryKind::Device, pageBytes) : 0;
  if (!workspace)
    return {.fault = Fault{FaultKind::OutOfMemory, "no memory to synchronise the grid in"}};
  catchBadAccesses();

  Grid grid(kernel, config, *workspace);
  kernel.code->expect(double(grid.blockCount) * grid.threadsPerBlock);
  shareWork([&] { grid.work(); }, config.oneCore ? 0 : grid.blockCount - 1);
  if (config.cooperative)
    unmapPages(*workspace);
  return grid.takeResult();
}

} // namespace opencuda::vgpu
