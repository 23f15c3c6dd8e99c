#include "runtime/vgpu/exec/Launch.h"

#include "runtime/vgpu/exec/Grid.h"
#include "runtime/vgpu/exec/KernelCode.h"
#include "runtime/vgpu/exec/Signals.h"
#include "runtime/vgpu/exec/Workers.h"

namespace opencuda::vgpu {
namespace {

double threadCount(const Launch &config) {
  double count = 1;
  for (const unsigned axis : {0, 1, 2})
    count *= double(config.grid[axis]) * config.block[axis];
  return count;
}

Result<TieredCode *, Fault> codeFor(const Kernel &kernel, const Launch &config) {
  return kernel.code->codeFor(config.block, threadCount(config));
}

} // namespace

std::optional<Fault> compile(const Kernel &kernel) { return kernel.code->check(); }

bool isPrepared(const Kernel &kernel, const Launch &config) {
  return kernel.code->hasCodeFor(config.block);
}

std::optional<Fault> prepare(const Kernel &kernel, const Launch &config) {
  const auto code = codeFor(kernel, config);
  return code ? std::nullopt : std::optional(code.error());
}

LaunchResult launch(const Kernel &kernel, const Launch &config) {
  const auto code = codeFor(kernel, config);
  if (!code)
    return {.fault = code.error()};
  const std::optional<DeviceAddress> workspace =
      config.cooperative ? mapPages(MemoryKind::Device, pageBytes) : 0;
  if (!workspace)
    return {.fault = Fault{FaultKind::OutOfMemory, "no memory to synchronise the grid in"}};
  catchBadAccesses();

  Grid grid(kernel, **code, config, *workspace);
  grid.code.expect(threadCount(config));
  shareWork([&] { grid.work(); }, config.oneCore ? 0 : grid.blockCount - 1);
  if (config.cooperative)
    unmapPages(*workspace);
  return grid.takeResult();
}

} // namespace opencuda::vgpu
