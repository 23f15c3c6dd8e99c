#include "runtime/loader/Device.h"

#include "runtime/loader/Log.h"

namespace opencuda::loader {

std::string Device::label() const {
  return "device " + std::to_string(ordinal()) + " (" + identity_.name + ", " +
         targets::Arch{identity_.sm}.name() + ")";
}

Result<CUcontext, CUresult> Device::context() {
  if (CUcontext existing = context_)
    return existing;
  const std::scoped_lock lock(mutex_);
  if (!context_) {
    CUcontext retained = nullptr;
    if (const CUresult status = driver().cuDevicePrimaryCtxRetain(&retained, handle_)) {
      printErrorOnce("cannot create a context on " + label() + ": " + describe(status));
      return status;
    }
    context_ = retained;
  }
  return context_.load();
}

CUresult Device::reset() {
  const std::scoped_lock lock(mutex_);
  if (const CUresult status = driver().cuDevicePrimaryCtxReset(handle_))
    return status;
  ++generation_;
  // A reset context stays retained but inactive; retaining it anew is what starts it again.
  return context_.exchange(nullptr) ? driver().cuDevicePrimaryCtxRelease(handle_) : CUDA_SUCCESS;
}

} // namespace opencuda::loader
