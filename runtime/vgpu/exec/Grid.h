// One launch: hands its blocks to the host threads that work on it, and collects what they report.
#pragma once

#include "runtime/vgpu/exec/Launch.h"

#include <atomic>
#include <mutex>

namespace opencuda::vgpu {

class Block;
class TieredCode;

class Grid {
public:
  /// `workspace` is the memory that cooperative groups synchronise the grid in, or 0.
  Grid(const Kernel &kernel, TieredCode &code, const Launch &config, DeviceAddress workspace);

  const Kernel &kernel;
  TieredCode &code;
  const Launch &config;
  const DeviceAddress workspace;
  /// Unique in the process.
  const std::uint64_t id;
  const std::uint64_t blockCount;
  const unsigned threadsPerBlock;

  /// Runs blocks until none is left to start. Any number of threads may call it at once.
  void work();

  /// The first fault is kept. No block starts after it, and those that wait are dropped.
  void fail(Fault fault);
  void print(const std::string &text);
  void printAssertion(const std::string &text);
  /// Once every call of work() has returned.
  LaunchResult takeResult() { return std::move(result_); }

private:
  /// The blocks that one host thread has taken, and has yet to start.
  struct Claim {
    std::uint64_t next = 0;
    std::uint64_t end = 0;
  };

  /// Fails if there is none left.
  bool startNextIn(Block &block, Claim &claim);
  std::uint64_t claimSize() const;
  std::size_t residentLimit() const;

  std::atomic<std::uint64_t> nextBlock_ = 0;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  LaunchResult result_;
};

} // namespace opencuda::vgpu
