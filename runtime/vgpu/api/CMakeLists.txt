include(EntryPoints.cmake)

opencuda_runtime_library(opencuda-vgpu
  SOURCES Allocation.cpp Blocks.cpp Checking.cpp Context.cpp ContextSettings.cpp Copy.cpp Device.cpp
    DeviceAttributes.cpp Driver.cpp ErrorText.cpp Event.cpp Function.cpp Launch.cpp
    ManagedAdvice.cpp Memory.cpp MissingCalls.cpp Module.cpp Occupancy.cpp PointerAttributes.cpp
    Pool.cpp ProcAddress.cpp Scheduler.cpp Status.cpp Stream.cpp
    Array.cpp Library.cpp Linker.cpp StreamMemory.cpp Texture.cpp VirtualMemory.cpp
    graph/Capture.cpp graph/Executable.cpp graph/Graph.cpp graph/GraphMemory.cpp graph/NodeCalls.cpp
    graph/Drawing.cpp graph/KernelAttributes.cpp graph/UserObjects.cpp
  USES vgpu_check image cuda_headers Threads::Threads)
target_include_directories(opencuda-vgpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(opencuda-vgpu PRIVATE
  __CUDA_API_PUSH_VISIBILITY_DEFAULT CUDA_ENABLE_DEPRECATED)

# First versions that mean the same as the second, or that libomptarget calls as if they did.
set(aliases cuCtxDestroy cuCtxPopCurrent cuCtxPushCurrent cuDeviceGetUuid cuDevicePrimaryCtxRelease
  cuDevicePrimaryCtxReset cuDevicePrimaryCtxSetFlags cuDeviceTotalMem cuEventDestroy
  cuEventElapsedTime cuMemAllocHost cuMemGetInfo cuMemHostRegister cuStreamDestroy)
list(TRANSFORM aliases REPLACE ".+" "LINKER:--defsym=\\0=\\0_v2")

# Calls between entry points stay inside, whatever other libcuda the process has; and the library
# is never unloaded, as its threads outlive every caller.
target_link_options(opencuda-vgpu PRIVATE ${aliases} LINKER:-Bsymbolic LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
