// Every way of naming a kernel. Each launch adds its own amount to one sum.
#include <cooperative_groups.h>
#include <cstdio>

namespace cg = cooperative_groups;

#define FIRST_THREAD (threadIdx.x == 0)
#define RUN(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define DEFINE_ADDER(name, amount)                                                                 \
  __global__ void name(long *sum) { *sum += (amount); }

enum class Sign { Plus, Minus };

__host__ __device__ long side() {
#ifdef __CUDA_ARCH__
  return __popc(threadIdx.x + 3);
#else
  return 1;
#endif
}

/// Doubles on the device.
__device__ long doubled(long value) { return side() * value; }

__device__ long twice(long value) { return doubled(value); }

__global__ void add(long *sum, double amount = 1);

__global__ void __launch_bounds__(32) add(long *sum, double amount) {
  if (FIRST_THREAD)
    *sum += long(amount);
  cg::this_thread_block().sync();
}

__global__ void add(long *sum, int, bool launch) { *sum += launch ? 4 : 0; }

namespace generic {
template <class T, unsigned factor, Sign sign = Sign::Plus>
__global__ void add(long *sum, T amount) {
  *sum += (sign == Sign::Plus ? 1 : -1) * long(amount * factor);
}

template <> __global__ void add<char, 0>(long *sum, char) { *sum += 1000; }

template <class T> void addBoth(long *sum, T amount) {
  add<T, 2><<<1, 1>>>(sum, amount);
  add<T, 1, Sign::Minus><<<1, 1>>>(sum, amount);
}
} // namespace generic

template <class... Amounts> __global__ void addAll(long *sum, Amounts... amounts) {
  *sum += (amounts + ...);
}

template <long (*function)(long)> __global__ void addResult(long *sum) { *sum += function(50); }

template <class Body> __global__ void each(Body body) { body(int(threadIdx.x)); }
template <class Body> void once(Body body) { each<<<1, 1>>>(body); }

DEFINE_ADDER(addTen, 10)
DEFINE_ADDER(addTwenty, 20)

static long *sum;

static bool hasAdded(long amount) {
  cudaDeviceSynchronize();
  const long added = *sum;
  printf("%ld\n", added);
  *sum = 0;
  return added == amount;
}

int main() {
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = 0;
  add<<<1, 2>>>(sum);
  add<<<1, 2>>>(sum, 2);
  RUN(add, sum, 0, true);
  RUN(addTen, sum);
  RUN(addTwenty, sum);
  bool isRight = hasAdded(37);

  generic::addBoth(sum, 3);
  generic::addBoth(sum, 40.0F);
  generic::add<char, 0><<<1, 1>>>(sum, 'x');
  addAll<<<1, 1>>>(sum, 1, short(2), 3L);
  addResult<twice><<<1, 1>>>(sum);
  isRight &= hasAdded(1149);

  long *to = sum;
  char small = char(side());
  double large = 500.0 * double(side());
  once([=] __device__(int i) { *to += small + long(large) + i; });
  once([=] __device__(int) { *to *= small + 1; });
  isRight &= hasAdded(1002);
  return isRight ? 0 : 1;
}
