// A context: one device's modules, memory and streams, and whether a kernel has faulted in it.
#pragma once

#include "runtime/vgpu/api/Device.h"
#include "runtime/vgpu/api/Driver.h"
#include "runtime/vgpu/exec/Heap.h"

#include <atomic>
#include <set>
#include <thread>

namespace opencuda::vgpu::api {

struct Stream;

struct Context {
  Context(Device &device, CUcontext handle, unsigned flags)
      : device(device), handle(handle), flags(flags) {}

  Device &device;
  const CUcontext handle;
  const std::uint64_t id = nextId();
  unsigned flags;
  bool destroyed = false;

  CUfunc_cache cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
  std::size_t stackBytes = 1024;
  std::size_t printfBytes = 1 << 20;
  std::size_t pendingDeviceLaunches = 2048;
  std::size_t deviceSyncDepth = 2;
  std::size_t l2FetchBytes = 64;
  std::size_t persistingL2Bytes = 0;
  bool hasPrinted = false;
  Heap heap;
  /// The ids of the contexts that it has enabled access to.
  std::set<std::uint64_t> peers;

  /// Every stream that exists or still has work.
  std::vector<std::shared_ptr<Stream>> streams;
  std::shared_ptr<Stream> legacyStream;
  std::unordered_map<std::thread::id, std::shared_ptr<Stream>> perThreadStreams;

  /// Once set it stays: work is skipped, and calls return it until the context is destroyed.
  std::atomic<CUresult> fault = CUDA_SUCCESS;
  /// What kernels have printed since the last flush.
  std::string output;

  CUresult status() const;
  void flushOutput();
};

using ContextPointer = std::shared_ptr<Context>;

enum class Faulted { Refuse, Accept };

Checked<ContextPointer> findContext(CUcontext handle, Faulted faulted = Faulted::Refuse);
Checked<ContextPointer> currentContext(Faulted faulted = Faulted::Refuse);

} // namespace opencuda::vgpu::api
