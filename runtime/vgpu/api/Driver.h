// The state of the whole driver. One lock guards all of this folder's data; it is released while
// work runs, compiles or is waited for. Nothing is destroyed at exit, because workers may still
// be running and exit handlers may still call.
#pragma once

#include "runtime/vgpu/api/Status.h"

#include <memory>
#include <mutex>
#include <vector>

namespace opencuda::vgpu::api {

inline constexpr int driverVersion = 13000;

struct ThreadState {
  std::vector<CUcontext> contextStack;
  std::string lastError;
  bool inHostFunction = false;
  /// During a _ptds or _ptsz call, where the null stream is the per-thread one.
  bool perThreadDefaultStream = false;
  CUstreamCaptureMode captureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};

ThreadState &thisThread();

std::mutex &driverMutex();

/// Whether this thread may call the API now.
CUresult mayCall();

/// Refuses once exit() has come to the point of destroying LLVM's globals.
CUresult mayCompile();

/// Opens every entry point that needs cuInit.
#define ENTER()                                                                                    \
  TRY(mayCall());                                                                                  \
  const std::lock_guard driverLock(driverMutex())

/// Runs `action` without the lock, which the caller holds.
template <typename Action> auto unlocked(Action action) {
  driverMutex().unlock();
  const std::unique_ptr<std::mutex, void (*)(std::mutex *)> relock(
      &driverMutex(), [](std::mutex *mutex) { mutex->lock(); });
  return action();
}

} // namespace opencuda::vgpu::api
