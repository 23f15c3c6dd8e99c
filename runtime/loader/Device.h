// One visible GPU and its primary context, which CUDA and OpenMP share.
#pragma once

#include "offload/image/Selection.h"
#include "runtime/loader/Driver.h"

#include <atomic>
#include <mutex>

namespace opencuda::loader {

class OPENCUDA_LOADER_API Device {
public:
  Device(CUdevice handle, image::Device identity)
      : handle_(handle), identity_(std::move(identity)) {}

  CUdevice handle() const { return handle_; }
  int ordinal() const { return identity_.ordinal; }
  const image::Device &identity() const { return identity_; }
  /// "device 1 (NVIDIA A100, sm_80)"
  std::string label() const;

  /// The primary context, retained by the first call. It is not made current.
  Result<CUcontext, CUresult> context();
  bool hasContext() const { return context_ != nullptr; }

  /// Destroys the primary context and all that is in it. Modules load again when next used.
  CUresult reset();
  /// Rises with each reset(). A handle from an earlier generation is dead.
  unsigned generation() const { return generation_; }

private:
  CUdevice handle_;
  image::Device identity_;
  std::mutex mutex_;
  std::atomic<CUcontext> context_ = nullptr;
  std::atomic<unsigned> generation_ = 0;
};

} // namespace opencuda::loader
