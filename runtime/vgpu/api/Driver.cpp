#include "runtime/vgpu/api/Driver.h"

#include "runtime/loader/VirtualDriver.h"
#include "runtime/vgpu/api/Device.h"
#include "runtime/vgpu/api/Scheduler.h"
#include "runtime/vgpu/check/Checker.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace opencuda::vgpu::api {
namespace {

constexpr unsigned defaultSm = 90;

std::atomic<bool> initialized;
std::atomic<bool> forked;
std::atomic<bool> exiting;

[[clang::no_destroy]] std::vector<unsigned> posedSms = {defaultSm};
/// cuInit answers every call as it answered the first.
[[clang::no_destroy]] std::optional<std::pair<CUresult, std::string>> firstInit;

void beginExit() {
  exiting = true;
  if (forked)
    return;
  const std::lock_guard lock(driverMutex());
  scheduler().stopClock();
}

CUresult startChecks() {
  [[clang::no_destroy]] static const std::optional<Failure> failure = check::start();
  return failure ? fail(CUDA_ERROR_INVALID_VALUE, failure->message) : CUDA_SUCCESS;
}

CUresult initialize() {
  TRY(startChecks());
  TRY(createDevices(posedSms, std::getenv("CUDA_VISIBLE_DEVICES")));
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  std::atexit(beginExit);
  initialized = true;
  return CUDA_SUCCESS;
}

CUresult refuseForked() {
  return forked ? fail(CUDA_ERROR_NOT_INITIALIZED, "the process forked after cuInit")
                : CUDA_SUCCESS;
}

} // namespace

ThreadState &thisThread() {
  // A thread_local would be destroyed before the exit handlers run.
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, [](void *state) { delete static_cast<ThreadState *>(state); });
    return created;
  }();
  if (!pthread_getspecific(key))
    pthread_setspecific(key, new ThreadState);
  return *static_cast<ThreadState *>(pthread_getspecific(key));
}

std::mutex &driverMutex() {
  [[clang::no_destroy]] static std::mutex mutex;
  return mutex;
}

std::uint64_t nextId() {
  static std::atomic<std::uint64_t> last;
  return ++last;
}

CUresult mayCall() {
  if (!initialized)
    return fail(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
  if (thisThread().inHostFunction)
    return fail(CUDA_ERROR_NOT_PERMITTED, "a stream's host function may not call CUDA");
  return refuseForked();
}

CUresult mayCompile() {
  return exiting ? fail(CUDA_ERROR_DEINITIALIZED, "the process is too far into exit() to compile")
                 : CUDA_SUCCESS;
}

extern "C" {

CUresult opencudaVgpuConfigure(const unsigned *sms, int count) {
  TRY(require(sms && count >= 1 && count <= maxDevices,
              "there can be 1 to " + std::to_string(maxDevices) + " virtual devices"));
  const std::vector<unsigned> wanted(sms, sms + count);
  for (const unsigned sm : wanted)
    TRY(require(targets::findProcessor(sm), "there is no GPU " + targets::Arch{sm}.name()));
  const std::lock_guard lock(driverMutex());
  if (firstInit && wanted != posedSms)
    return fail(CUDA_ERROR_NOT_PERMITTED, "the devices cannot change after cuInit");
  posedSms = wanted;
  // Here, a bad variable is not mistaken for a failure of the driver.
  return startChecks();
}

CUresult opencudaVgpuAllowHostMemory() {
  ENTER();
  exposeAllHostMemory();
  check::allowHostMemory();
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  TRY(requireFlags(flags, 0));
  TRY(refuseForked());
  const std::lock_guard lock(driverMutex());
  if (!firstInit) {
    const CUresult status = initialize();
    firstInit = {status, thisThread().lastError};
  }
  return firstInit->first ? fail(firstInit->first, firstInit->second) : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) { return give(version, driverVersion); }
}

} // namespace opencuda::vgpu::api
