// The context that a thread's calls act on. The driver's current context is the one record of it,
// so Runtime API and Driver API calls can be mixed.
#pragma once

#include "runtime/cuda/Status.h"
#include "runtime/loader/Device.h"

#include <span>

namespace opencuda::cudart {

/// Equal contexts hold the same modules. Handles alone do not say so, as the driver reuses them.
struct Context {
  CUcontext handle = nullptr;
  loader::Device *device = nullptr;
  /// Otherwise the program created it through the Driver API.
  bool isPrimary = false;
  /// The device's generation for a primary context, and the driver's id for any other.
  unsigned long long instance = 0;

  bool operator==(const Context &) const = default;
};

/// Starts the driver if need be, and checks the ordinal.
Status findDevice(int ordinal, loader::Device *&device);

/// Creates the context if need be, without making it current.
Status primaryContext(int ordinal, CUcontext &handle);

/// The current context, without creating one. If there is none, `handle` is null and `device` is
/// the one that would be tried first.
Status peekContext(Context &context);

/// The current context; if there is none, the first device that is available gives it.
Status requireContext(Context &context);

/// Makes the device's primary context current.
Status bindDevice(loader::Device &device);

/// The devices that this thread tries when it has no context; empty for all of them.
void setCandidateDevices(std::span<const int> ordinals);

Status ordinalOf(CUdevice handle, int &ordinal);

} // namespace opencuda::cudart
