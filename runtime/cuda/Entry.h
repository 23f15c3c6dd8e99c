// What every entry point does around its own work: find a context or a device, and record a
// failure as the thread's last error.
#pragma once

#include "runtime/cuda/Context.h"

#include <type_traits>

namespace opencuda::cudart {

using loader::Driver;
using loader::driver;

/// Keeps a failure for cudaGetLastError, and returns the code.
cudaError_t record(Status status);

/// Runs `body`, which may take the Context, with a context current.
template <typename Body> cudaError_t inContext(Body body) {
  Context context;
  if (Status status = requireContext(context); status.failed())
    return record(status);
  if constexpr (std::is_invocable_v<Body, const Context &>)
    return record(body(context));
  else
    return record(body());
}

/// Runs `body` on the Context of peekContext(), for calls that must not create one.
template <typename Body> cudaError_t withoutBinding(Body body) {
  Context context;
  Status status = peekContext(context);
  return record(status.failed() ? status : body(context));
}

/// Runs `body` on a device named by its ordinal. No context is created.
template <typename Body> cudaError_t onDevice(int ordinal, Body body) {
  loader::Device *device = nullptr;
  Status status = findDevice(ordinal, device);
  return record(status.failed() ? status : body(*device));
}

/// For a call that is one Driver API call in the current context.
template <typename... Parameters>
cudaError_t callDriver(CUresult (*Driver::*function)(Parameters...),
                       std::type_identity_t<Parameters>... arguments) {
  return inContext([&] { return (driver().*function)(arguments...); });
}

inline CUdeviceptr deviceAddress(const void *pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// Views a Runtime API record as its Driver API twin, which has the same layout.
template <typename Twin, typename Record> Twin *twin(Record *record) {
  static_assert(sizeof(Twin) == sizeof(Record) && alignof(Twin) == alignof(Record));
  return reinterpret_cast<Twin *>(record);
}

} // namespace opencuda::cudart
