// What the checks of the blocks of one launch share.
#pragma once

#include "runtime/vgpu/check/Checker.h"
#include "runtime/vgpu/check/History.h"
#include "runtime/vgpu/check/KernelCheck.h"

namespace opencuda::vgpu::check {

class BlockCheck;

class LaunchCheck final : public LaunchObserver {
public:
  LaunchCheck(const Kernel &kernel, const KernelCheck &code, const Launch &config,
              const Reach &reach);
  ~LaunchCheck() override;

  BlockObserver *begin(Block &block, jit::BlockState &state) override;
  void end(Block &block) override;

  const Kernel &kernel;
  const KernelCheck &code;
  const Launch &config;
  const Reach &reach;
  /// With the dynamic part last.
  Layout shared;

  // Only where races are checked, on one core.
  Timeline timeline;
  History history;

  /// "block (1,0,0), thread (5,0,0)"
  std::string describe(std::uint64_t block, unsigned thread) const;

private:
  BlockCheck &checkOf(Block &block);
  std::uint64_t blockToRun(std::uint64_t position) const;

  std::mutex mutex_;
  std::unordered_map<const Block *, std::unique_ptr<BlockCheck>> blocks_;
};

/// Blocks get their shared memory from these in turn, so that one block's is not the next one's.
namespace windows {

/// Null if there is none left.
std::byte *take();
void give(std::byte *window);
bool hold(std::uint64_t address);

} // namespace windows
} // namespace opencuda::vgpu::check
