// Sharing memory, events and pools with other processes. The virtual GPU refuses each by name.
#include "runtime/cuda/Entry.h"

#include <bit>

using namespace opencuda::cudart;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer) {
  return callDriver(&Driver::cuIpcGetMemHandle, twin<CUipcMemHandle>(handle),
                    deviceAddress(pointer));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return callDriver(&Driver::cuIpcOpenMemHandle, twin<CUdeviceptr>(pointer),
                    std::bit_cast<CUipcMemHandle>(handle), flags);
}

cudaError_t cudaIpcCloseMemHandle(void *pointer) {
  return callDriver(&Driver::cuIpcCloseMemHandle, deviceAddress(pointer));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
  return callDriver(&Driver::cuIpcGetEventHandle, twin<CUipcEventHandle>(handle), event);
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
  return callDriver(&Driver::cuIpcOpenEventHandle, event, std::bit_cast<CUipcEventHandle>(handle));
}

cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  return callDriver(&Driver::cuMemPoolExportToShareableHandle, handle, pool,
                    CUmemAllocationHandleType(type), flags);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                                 cudaMemAllocationHandleType type, unsigned flags) {
  return callDriver(&Driver::cuMemPoolImportFromShareableHandle, pool, handle,
                    CUmemAllocationHandleType(type), flags);
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *data, void *pointer) {
  return callDriver(&Driver::cuMemPoolExportPointer, twin<CUmemPoolPtrExportData>(data),
                    deviceAddress(pointer));
}

cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *data) {
  return callDriver(&Driver::cuMemPoolImportPointer, twin<CUdeviceptr>(pointer), pool,
                    twin<CUmemPoolPtrExportData>(data));
}
