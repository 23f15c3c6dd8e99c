#include "runtime/vgpu/api/Status.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

struct Name {
  CUresult status;
  const char *text;
};

constexpr Name names[] = {
#define STATUS(name) {name, #name},
#include "Statuses.def"
#undef STATUS
};

/// Every status that this driver returns.
constexpr Name descriptions[] = {
    {CUDA_SUCCESS, "no error"},
    {CUDA_ERROR_INVALID_VALUE, "an argument is not valid"},
    {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"},
    {CUDA_ERROR_NOT_INITIALIZED, "the driver is not initialised"},
    {CUDA_ERROR_DEINITIALIZED, "the process is exiting"},
    {CUDA_ERROR_NO_DEVICE, "no device is visible"},
    {CUDA_ERROR_INVALID_DEVICE, "there is no such device"},
    {CUDA_ERROR_INVALID_IMAGE, "the image is damaged or is not device code"},
    {CUDA_ERROR_INVALID_CONTEXT, "the context is missing or not valid"},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, "no image runs on this device"},
    {CUDA_ERROR_UNSUPPORTED_LIMIT, "this device has no such limit"},
    {CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "these devices cannot be peers"},
    {CUDA_ERROR_INVALID_PTX, "the PTX does not compile for this device"},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"},
    {CUDA_ERROR_JIT_COMPILATION_DISABLED, "compiling PTX is turned off"},
    {CUDA_ERROR_FILE_NOT_FOUND, "the file cannot be read"},
    {CUDA_ERROR_INVALID_HANDLE, "the handle is stale or belongs elsewhere"},
    {CUDA_ERROR_ILLEGAL_STATE, "the call does not fit the object's state"},
    {CUDA_ERROR_NOT_FOUND, "there is no such symbol or allocation"},
    {CUDA_ERROR_NOT_READY, "the work is not finished"},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel accessed an illegal address"},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the block needs more registers than there are"},
    {CUDA_ERROR_LAUNCH_TIMEOUT, "a kernel could never finish"},
    {CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "access to that peer is already enabled"},
    {CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "access to that peer is not enabled"},
    {CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been destroyed"},
    {CUDA_ERROR_ASSERT, "an assertion failed in a kernel"},
    {CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the host memory is already registered"},
    {CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "the host memory is not registered"},
    {CUDA_ERROR_HARDWARE_STACK_ERROR, "a kernel overflowed its stack"},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, "a kernel executed an illegal instruction"},
    {CUDA_ERROR_MISALIGNED_ADDRESS, "a kernel accessed a misaligned address"},
    {CUDA_ERROR_INVALID_PC, "a kernel called something that is not a function"},
    {CUDA_ERROR_LAUNCH_FAILED, "a kernel trapped"},
    {CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "the grid's blocks cannot all be resident"},
    {CUDA_ERROR_NOT_PERMITTED, "the call is not permitted here"},
    {CUDA_ERROR_NOT_SUPPORTED, "the virtual GPU does not support this"},
};

template <size_t Rows> const char *lookUp(const Name (&table)[Rows], CUresult status) {
  const Name *row = std::ranges::find(table, status, &Name::status);
  return row == std::end(table) ? nullptr : row->text;
}

} // namespace

extern "C" {

CUresult cuGetErrorName(CUresult status, const char **name) {
  TRY(give(name, lookUp(names, status)));
  return require(*name, "there is no such status");
}

CUresult cuGetErrorString(CUresult status, const char **text) {
  // A status that only hardware returns is described by its name.
  const char *description = lookUp(descriptions, status);
  return description ? give(text, description) : cuGetErrorName(status, text);
}
}

} // namespace opencuda::vgpu::api
