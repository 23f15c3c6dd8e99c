// Shared memory and globals, wherever CUDA lets them stand, and the order of streams.
#include "expect.cuh"

__device__ int bias = 1000;
__constant__ int squares[] = {0, 1, 4, 9};
__constant__ int table[2][4];
__managed__ int counter = 5, other;

__device__ int biased(int value) { return value + bias; }

static __global__ void namesake(int *out) { out[threadIdx.x] = 2; }

template <typename T, int N> __device__ T reversed(T value) {
  __shared__ T room[N];
  room[threadIdx.x] = value;
  __syncthreads();
  return room[N - 1 - threadIdx.x];
}

template <typename T, int N> __global__ void reverses(int *out) {
  out[threadIdx.x] = reversed<T, N>(threadIdx.x);
}

template <typename T> __device__ T fromFirst(T value) {
  __shared__ T first;
  if (threadIdx.x == 0)
    first = value;
  __syncthreads();
  return first;
}

__global__ void twoInstances(int *out) {
  out[threadIdx.x] = fromFirst<int>(threadIdx.x + 3) + fromFirst<float>(threadIdx.x + 40);
}

__global__ void localConstants(int *out) {
  constexpr int half = 4;
  using Cell = short;
  // One row for each half.
  __shared__ Cell rows[2][half];
  __shared__ __align__(16) int quad[4], total;
  const auto store = [=](int i) { quad[i % 4] = sizeof quad + squares[i % 4]; };
  rows[threadIdx.x / half][threadIdx.x % half] = threadIdx.x;
  if (threadIdx.x < 4)
    store(threadIdx.x);
  if (threadIdx.x == 0)
    total = 100;
  __syncthreads();
  out[threadIdx.x] = rows[1][threadIdx.x % half] + reinterpret_cast<int4 *>(quad)->w + total;
}

template <typename T> struct Dynamic {
  __device__ operator T *() {
    extern __shared__ int raw[];
    return reinterpret_cast<T *>(raw);
  }
};

__global__ void dynamicByOperator(int *out) {
  extern __shared__ float same[];
  float *values = Dynamic<float>();
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = same[7 - threadIdx.x];
}

struct Lookup {
  __device__ int operator()(int i) const { return table[1][i]; }
};

__global__ void readsGlobals(int *out) {
  out[threadIdx.x] = Lookup()(threadIdx.x) + other;
  atomicAdd(&counter, 1);
}

__global__ void slowlyAppends(int *out, int digit) {
  volatile int delay = 0;
  for (int i = 0; i < 100000; ++i)
    delay = delay + 1;
  *out = *out * 10 + digit;
}

void checkMemory(int *out) {
  namesake<<<1, 8>>>(out);
  expect("its namesake", out, 8, [](int) { return 2; });
  reverses<int, 8><<<1, 8>>>(out);
  reverses<double, 4><<<1, 4>>>(out + 8);
  expect("a template's shared array", out, 12, [](int i) { return i < 8 ? 7 - i : 11 - i; });
  twoInstances<<<1, 8>>>(out);
  expect("two instances in a kernel", out, 8, [](int) { return 43; });
  localConstants<<<1, 8>>>(out);
  expect("local constants", out, 8, [](int i) { return 4 + i % 4 + 25 + 100; });
  dynamicByOperator<<<1, 8, 8 * sizeof(float)>>>(out);
  expect("dynamic memory", out, 8, [](int i) { return 7 - i; });

  const int row[4] = {5, 6, 7, 8};
  cudaMemcpyToSymbol(table, row, sizeof row, sizeof table / 2);
  other = 20;
  readsGlobals<<<1, 4>>>(out);
  expect("globals", out, 4, [](int i) { return 16 + i + counter; });

  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  slowlyAppends<<<1, 1, 0, first>>>(out, 1);
  slowlyAppends<<<1, 1>>>(out, 2);
  slowlyAppends<<<1, 1, 0, second>>>(out, 3);
  expect("the default stream's order", out, 1, [](int) { return 123; });
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}
