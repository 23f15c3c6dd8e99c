// One device as OpenMP uses it. It gets a context only when it is first given work.
#pragma once

#include "runtime/loader/ContextScope.h"
#include "runtime/loader/Device.h"
#include "runtime/openmp/Diagnosis.h"
#include "runtime/openmp/ErrorStreams.h"

#include <map>

namespace opencuda::openmp {

class Gpu {
public:
  /// None where offloading is disabled or no device is visible. A failing driver is fatal.
  static std::span<Gpu *const> all();
  static Gpu &at(int ordinal) { return *all()[ordinal]; }
  /// The device with an OpenMP device number, or null for the host. Any other number is fatal.
  static Gpu *numbered(std::int64_t number);
  /// The same for a construct's device clause, by the rules of OMP_TARGET_OFFLOAD.
  static Gpu *forConstruct(std::int64_t requested);

  loader::Device &device() const { return device_; }
  /// The primary context, which CUDA code uses too.
  CUcontext context();

  /// Makes a driver call in the context, and leaves the thread's own context as it was. Inside a
  /// construct a failure is fatal. `action` completes "cannot ...".
  template <typename... Parameters, typename... Arguments>
  CUresult call(const char *action, CUresult (*function)(Parameters...), Arguments... arguments) {
    const loader::ContextScope scope(context());
    return checked(action, scope.status() ? scope.status() : function(arguments...));
  }
  /// The same, for calls that nothing can go on without.
  template <typename... Arguments> void require(const char *action, Arguments... arguments) {
    if (const CUresult status = call(action, arguments...))
      failOnDevice(device_, action, status);
  }
  CUresult checked(std::string_view action, CUresult status);

  /// It takes effect when the context is made.
  void presetLimit(CUlimit limit, size_t value) { limits_[limit] = value; }
  size_t heapBytes();
  /// For `requires unified_shared_memory`.
  void requireHostMemory();
  /// Whether kernels can use this host address as it is.
  bool canReach(const void *host);
  /// A word of host memory in which a kernel stores a device::FailureCode before it traps.
  std::uint32_t *failureWord();
  /// A new device::ErrorStream in host memory, which is printed after each call of the driver.
  void *newErrorStream();

private:
  explicit Gpu(loader::Device &device) : device_(device) {}
  void activate();

  loader::Device &device_;
  std::map<CUlimit, size_t> limits_;
  std::once_flag activated_;
  CUcontext context_ = nullptr;
  unsigned generation_ = 0;
  std::once_flag failureWordMade_;
  std::atomic<std::uint32_t *> failureWord_ = nullptr;
  ErrorStreams errorStreams_;
};

} // namespace opencuda::openmp
