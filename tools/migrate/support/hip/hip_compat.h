// Stand-ins for what CUDA has and HIP lacks.
#pragma once

#include <hip/hip_runtime.h>

// Lets an operator of the program's win over the same one of HIP's vector types.
#ifdef __HIP_PLATFORM_AMD__
#define HIP_COMPAT_PREFERRED __attribute__((enable_if(true, "")))
#else
#define HIP_COMPAT_PREFERRED
#endif

#ifdef __cplusplus
namespace hip_compat {

#if defined(__HIP_PLATFORM_AMD__) && HIP_VERSION_MAJOR < 6
/// A property that the runtime does not know is 0.
struct DeviceProp : hipDeviceProp_t {
  int asyncEngineCount, unifiedAddressing, regsPerMultiprocessor, maxBlocksPerMultiProcessor,
      persistingL2CacheMaxSize, streamPrioritiesSupported, computePreemptionSupported,
      globalL1CacheSupported, localL1CacheSupported, memoryPoolsSupported;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock, surfaceAlignment;
};

inline hipError_t getDeviceProperties(DeviceProp *p, int device) {
  const auto get = [device](hipDeviceAttribute_t attribute) {
    int value = 0;
    if (hipDeviceGetAttribute(&value, attribute, device) != hipSuccess)
      (void)hipGetLastError();
    return value;
  };
  p->asyncEngineCount = get(hipDeviceAttributeAsyncEngineCount);
  p->unifiedAddressing = get(hipDeviceAttributeUnifiedAddressing);
  p->regsPerMultiprocessor = get(hipDeviceAttributeMaxRegistersPerMultiprocessor);
  p->maxBlocksPerMultiProcessor = get(hipDeviceAttributeMaxBlocksPerMultiProcessor);
  p->persistingL2CacheMaxSize = get(hipDeviceAttributePersistingL2CacheMaxSize);
  p->streamPrioritiesSupported = get(hipDeviceAttributeStreamPrioritiesSupported);
  p->computePreemptionSupported = get(hipDeviceAttributeComputePreemptionSupported);
  p->globalL1CacheSupported = get(hipDeviceAttributeGlobalL1CacheSupported);
  p->localL1CacheSupported = get(hipDeviceAttributeLocalL1CacheSupported);
  p->memoryPoolsSupported = get(hipDeviceAttributeMemoryPoolsSupported);
  p->sharedMemPerBlockOptin = get(hipDeviceAttributeMaxSharedMemoryPerBlock);
  p->reservedSharedMemPerBlock = get(hipDeviceAttributeReservedSharedMemPerBlock);
  p->surfaceAlignment = get(hipDeviceAttributeSurfaceAlignment);
  return hipGetDeviceProperties(p, device);
}
#else
struct DeviceProp : hipDeviceProp_t {};

inline hipError_t getDeviceProperties(DeviceProp *p, int device) {
  return hipGetDeviceProperties(p, device);
}
#endif

/// HIP takes a device's number for a location, and has no location for the host.
constexpr hipMemLocationType hostLocation = hipMemLocationTypeInvalid;

inline int deviceOf(hipMemLocation location) {
  return location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}

/// HIP creates a context without any.
struct ContextParameters {};

inline hipError_t getErrorName(hipError_t error, const char **name) {
  *name = hipGetErrorName(error);
  return hipSuccess;
}

inline hipError_t getErrorString(hipError_t error, const char **text) {
  *text = hipGetErrorString(error);
  return hipSuccess;
}

#ifdef __HIP_PLATFORM_AMD__
inline hipError_t startProfiler() { return hipSuccess; }
inline hipError_t stopProfiler() { return hipSuccess; }
#else
inline hipError_t startProfiler() { return cudaProfilerStart(); }
inline hipError_t stopProfiler() { return cudaProfilerStop(); }
#endif

#ifdef __HIPCC__
#ifdef __HIP_PLATFORM_AMD__
__device__ inline void trap() { __builtin_trap(); }

/// The shortest sleep, which CUDA allows for any length asked.
__device__ inline void nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }
#else
__device__ inline void trap() { __trap(); }
__device__ inline void nanosleep(unsigned nanoseconds) { __nanosleep(nanoseconds); }
#endif

__device__ inline unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
__device__ inline unsigned umax(unsigned a, unsigned b) { return a < b ? b : a; }
__device__ inline long long llmin(long long a, long long b) { return a < b ? a : b; }
__device__ inline long long llmax(long long a, long long b) { return a < b ? b : a; }

__device__ inline unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return a < b ? a : b;
}

__device__ inline unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return a < b ? b : a;
}

/// The dot product of four bytes, added to `sum`.
__device__ inline int dp4a(int a, int b, int sum) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<signed char>(a >> shift) * static_cast<signed char>(b >> shift);
  return sum;
}

__device__ inline unsigned dp4a(unsigned a, unsigned b, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += (a >> shift & 0xff) * (b >> shift & 0xff);
  return sum;
}

template <typename Vector, typename T> __device__ T dp4a(Vector a, Vector b, T sum) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Loads and stores without CUDA's hints to the caches.
template <typename T> __device__ T load(const T *from) { return *from; }

template <typename T> __device__ T loadFresh(const T *from) {
  __threadfence();
  return *from;
}

template <typename T, typename Value> __device__ void store(T *to, Value value) { *to = value; }

template <typename Next> __device__ unsigned updateSystem(unsigned *address, Next next) {
  unsigned expected = 0, found = 0;
  while ((found = atomicCAS_system(address, expected, next(expected))) != expected)
    expected = found;
  return found;
}

__device__ inline unsigned atomicIncSystem(unsigned *address, unsigned limit) {
  return updateSystem(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

__device__ inline unsigned atomicDecSystem(unsigned *address, unsigned limit) {
  return updateSystem(address,
                      [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}
#endif

} // namespace hip_compat
#endif
