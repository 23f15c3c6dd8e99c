// The built-ins that Clang's own headers lack or get wrong. Nothing is included for them.
// flags:
// flags: -G
// flags: --no-toolkit
#include "check.h"

alignas(16) __managed__ char memory[1024];

/// Zeroed, and valid until the next call.
template <class T> T *managed() { return (T *)memset(memory, 0, sizeof memory); }

template <class Vector> __device__ unsigned volumeOf(const Vector &v) { return v.x * v.y * v.z; }
__device__ unsigned smaller(const unsigned &a, const unsigned &b) { return a < b ? a : b; }

__global__ void useIndices(unsigned *total) {
  static_assert(__is_same(decltype(threadIdx), const uint3), "");
  static_assert(__is_same(decltype(gridDim), const dim3), "");
  auto place = threadIdx;
  place.x += 1;
  const dim3 block = blockIdx;
  atomicAdd(total, place.x + block.y + volumeOf(blockDim) + smaller(threadIdx.y, gridDim.x));
}

static void indicesAreVectors() {
  unsigned *total = managed<unsigned>();
  useIndices<<<dim3(1, 2), dim3(2, 3)>>>(total);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_EQ(*total, 18 + 6 + 12 * 6 + 8);
}

template <class T> __device__ T loadWithHint(int hint, const T *from) {
  return hint == 0   ? __ldca(from)
         : hint == 1 ? __ldcg(from)
         : hint == 2 ? __ldcs(from)
         : hint == 3 ? __ldlu(from)
                     : __ldcv(from);
}

template <class T> __global__ void rotate(T *ring) {
  T *own = ring + threadIdx.x;
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    const T next = loadWithHint(round / 2, ring + (threadIdx.x + 1) % 64);
    __syncthreads();
    round % 4 == 0   ? __stwb(own, next)
    : round % 4 == 1 ? __stcg(own, next)
    : round % 4 == 2 ? __stcs(own, next)
                     : __stwt(own, next);
    __syncthreads();
  }
}

template <class T> void hintedLoadsAreFresh() {
  T *ring = managed<T>();
  for (int i = 0; i < 64; ++i)
    memset(ring + i, 128 + i, sizeof(T));
  rotate<<<1, 64>>>(ring);
  CHECK_CUDA(cudaDeviceSynchronize());
  for (size_t i = 0; i < 64 * sizeof(T); ++i)
    CHECK_EQ(((unsigned char *)ring)[i], 128 + (i / sizeof(T) + 10) % 64);
}

struct Cells {
  unsigned inBlock, inSystem;
  int lock, guarded, least;
  float sum;
  unsigned long long bits;
};

__global__ void update(Cells *cells) {
  atomicMax_block(&cells->inBlock, threadIdx.x << 26);
  atomicMax_system(&cells->inSystem, threadIdx.x << 26);
  __nv_atomic_min(&cells->least, 5 - (int)threadIdx.x, __NV_ATOMIC_RELAXED);
  __nv_atomic_fetch_sub(&cells->sum, 0.5, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_CLUSTER);
  __nv_atomic_xor(&cells->bits, 1ULL << threadIdx.x, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  for (int unlocked = 0;
       !__nv_atomic_compare_exchange_n(&cells->lock, &unlocked, 1, false, __NV_ATOMIC_ACQUIRE,
                                       __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);)
    unlocked = 0;
  ++cells->guarded;
  __nv_atomic_store_n(&cells->lock, 0, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
}

static void atomicsWork() {
  Cells *cells = managed<Cells>();
  update<<<1, 64>>>(cells);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK(cells->inBlock == 63U << 26 && cells->inSystem == 63U << 26);
  CHECK(cells->guarded == 64 && cells->least == -58 && cells->sum == -32 && cells->bits == ~0ULL);
}

constexpr int results = 10;

__host__ __device__ void compute(double *out, float two, long huge) {
  out[0] = pow(5 * two, 40) / 1e40;
  out[1] = scalbln(0.0, huge) + scalblnf(two, -huge);
  out[2] = sqrt(two);
  out[3] = isfinite(two) + isinf(scalbln(two, huge)) + isnan(two) + signbit(-two);
  out[4] = abs(-two / 4);
  out[5] = rsqrt(8 * two) + sinpi(two / 4) + cospi(1.0 * two);
  out[6] = erf(erfinv(0.9)) + normcdf(normcdfinv(0.1));
  out[7] = __nv_bswap32(0x01020300 + (unsigned)two);
  out[8] = __vimax3_s16x2_relu(0xfff00001, 0x80000007, 0xffff0000 + (unsigned)two);
  out[9] = sizeof(exp10(two)) + sizeof(clock()) + umin(-1, (unsigned)two);
}

__global__ void computeOnDevice(double *out, float two, long huge) { compute(out, two, huge); }

static void bothSidesHaveTheSameMath() {
  const double expected[results] = {1, 0, (float)M_SQRT2, 3, 0.5, 2.25, 1, 0x02030201, 7, 14};
  double *onDevice = managed<double>(), onHost[results];
  computeOnDevice<<<1, 1>>>(onDevice, 2, 1L << 40);
  compute(onHost, 2, 1L << 40);
  CHECK_CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < results; ++i) {
    CHECK_NEAR(onDevice[i], expected[i], 1e-14);
    CHECK_NEAR(onHost[i], expected[i], 1e-14);
  }
}

struct alignas(512) Page {
  int first = 7;
};

__global__ void allocate(size_t *misalignment) {
  void *small = malloc(16);
  Page *volatile page = new Page;
  void *volatile block = __nv_aligned_device_malloc(40, 128);
  *misalignment = (size_t)page % 512 + (size_t)block % 128 + page->first;
  delete page;
  free(block);
  free(small);
}

static void allocationsAreAligned() {
  size_t *misalignment = managed<size_t>();
  allocate<<<1, 1>>>(misalignment);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_EQ(*misalignment, 7);
}

int main() {
  indicesAreVectors();
  hintedLoadsAreFresh<char>();
  hintedLoadsAreFresh<int>();
  hintedLoadsAreFresh<double2>();
  atomicsWork();
  bothSidesHaveTheSameMath();
  allocationsAreAligned();
}
