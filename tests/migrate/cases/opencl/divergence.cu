// Shuffles, votes and barriers that only some threads of a block reach. Each kernel is checked
// against a formula for thread t, in two blocks.
#include <cstdio>

constexpr unsigned Full = 0xffffffff;
constexpr int Untouched = -7;

__device__ int thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ void put(int *out, int value) {
  out[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + thread()] = value;
}

__device__ int warpSum(int value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_xor_sync(Full, value, offset);
  return value;
}

__global__ void firstWarp(int *out, int) {
  __shared__ int sums[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int sum = warpSum(threadIdx.x);
  if (lane == 0)
    sums[warp] = sum;
  __syncthreads();
  // One warp adds up the others' sums.
  if (warp == 0) {
    sum = lane < blockDim.x / 32 ? sums[lane] : 0;
    for (int offset = 16; offset > 0; offset >>= 1)
      sum += __shfl_down_sync(Full, sum, offset);
  }
  if (threadIdx.x == 0)
    put(out, sum);
}

__global__ void earlyReturn(int *out, int n) {
  __shared__ int values[128];
  const int t = threadIdx.x;
  if (t >= n)
    return; // whole warps
  values[t] = warpSum(t);
  __syncthreads();
  put(out, values[n - 1 - t]);
}

// Warp w runs w + 1 rounds, and would read far outside `out` in any other.
__global__ void unevenLoops(int *out, int) {
  const int warp = threadIdx.x / 32;
  int total = 0;
  for (int round = 0; round <= warp; ++round) {
    const int *far = out + 4096 + (round > warp ? 1L << 40 : 0);
    int left = round;
    do
      total += warpSum(*far - Untouched + 1);
    while (left-- > 0);
  }
  put(out, total);
}

__global__ void gridStride(int *out, int n) {
  int count = 0;
  unsigned mask = __ballot_sync(Full, threadIdx.x < n);
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    count += __popc(__ballot_sync(mask, i % 2 == 0));
    mask = __ballot_sync(mask, i + blockDim.x < n);
  }
  put(out, count);
}

__global__ void jumps(int *out, int n) {
  const int warp = threadIdx.x / 32;
  int total = 0;
  for (int i = 0; i < n; ++i) {
    if (i == warp)
      continue;
    total += warpSum(1);
    for (int k = 0; k < 3; ++k)
      if (warp == 2 && i == 3 && k == 1)
        return;
    if (warp == 1 && __any_sync(Full, i == 2))
      break;
    total += 1;
  }
  put(out, total);
}

__device__ int firstLaneAbove(int value, int limit, int *calls) {
  ++*calls;
  if (!__any_sync(Full, value > limit))
    return -1;
  return __ffs(__ballot_sync(Full, value > limit)) - 1;
}

__global__ void expressions(int *out, int) {
  const int t = threadIdx.x, warp = t / 32;
  int calls = 0;
  const int found = warp > 0 ? firstLaneAbove(t, 70, &calls) : __shfl_sync(Full, t, 5);
  const bool either = warp == 1 || __all_sync(Full, t < 32);
  put(out, 100 * found + 10 * calls + either);
}

__global__ void cases(int *out, int n) {
  const int t = threadIdx.x;
  int value = 0;
  switch (t / 32) {
  case 0:
    value = warpSum(1);
    [[fallthrough]];
  default:
    value += __shfl_sync(Full, t, 1);
    break;
  case 1:
    value = -1;
  }
  switch (n) {
  case 5:
    value += t < 32 ? warpSum(100) : 0;
    break;
  default:
    value = 0;
  }
  put(out, value);
}

// In a 5 x 3 x 3 block, whose second warp has 13 lanes.
__global__ void partialWarp(int *out, int) {
  const int t = thread();
  const unsigned present = t < 32 ? Full : 0x1fff;
  const unsigned odd = __ballot_sync(present, t % 2);
  int value = __all_sync(present, t < 45);
  if (t % 2)
    value += __popc(odd) + 100 * __shfl_sync(odd, t, 3) + 10000 * __all_sync(odd, t % 2);
  put(out, value);
}

// Lanes meet though they wait in different branches.
__global__ void meeting(int *out, int) {
  __shared__ int values[96];
  const int t = threadIdx.x;
  int value;
  if (t % 2) {
    values[t] = __shfl_xor_sync(Full, t, 1);
    __syncwarp();
    const int other = values[t - 1];
    value = other + 1000;
  } else {
    values[t] = __shfl_xor_sync(Full, -t, 1);
    __syncwarp();
    const int other = values[t + 1];
    value = other;
  }
  put(out, value);
}

__global__ void groupVotes(int *out, int n) {
  int rounds = 0;
  while (__syncthreads_or(rounds < threadIdx.x % n))
    ++rounds;
  const int count = __syncthreads_count(threadIdx.x % 3 == 0);
  put(out, 100 * count + 10 * rounds + __syncthreads_and(threadIdx.x < 96));
}

__device__ void lastWarp(volatile int *sums, int t) {
  sums[t] += sums[t + 32];
  sums[t] += sums[t + 16];
  sums[t] += sums[t + 8];
  sums[t] += sums[t + 4];
  sums[t] += sums[t + 2];
  sums[t] += sums[t + 1];
}

__global__ void lockstep(int *out, int) {
  __shared__ int sums[96];
  const int t = threadIdx.x;
  sums[t] = t;
  __syncthreads();
  if (t < 32)
    lastWarp(sums, t);
  if (t == 0)
    put(out, sums[0]);
}

int sumOfWarp(int warp) { return 32 * 32 * warp + 496; }

int *out;
int failures;

template <class Expected> void check(const char *name, int threads, Expected expected) {
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < 2 * threads; ++i) {
    wrong += out[i] != expected(i % threads);
    out[i] = Untouched;
  }
  printf("%s: %d wrong\n", name, wrong);
  failures += wrong;
}

int main() {
  cudaMallocManaged(&out, 4097 * sizeof(int));
  for (int i = 0; i <= 4096; ++i)
    out[i] = Untouched;

  firstWarp<<<2, 96>>>(out, 0);
  check("firstWarp", 96, [](int t) { return t == 0 ? 95 * 96 / 2 : Untouched; });
  earlyReturn<<<2, 96>>>(out, 64);
  check("earlyReturn", 96, [](int t) { return t < 64 ? sumOfWarp(1 - t / 32) : Untouched; });
  unevenLoops<<<2, 96>>>(out, 0);
  check("unevenLoops", 96, [](int t) { return 32 * (t / 32 + 1) * (t / 32 + 2) / 2; });
  gridStride<<<2, 96>>>(out, 96 + 40);
  check("gridStride", 96, [](int t) { return t < 32 ? 32 : t < 40 ? 20 : 16; });
  jumps<<<2, 96>>>(out, 5);
  check("jumps", 96, [](int t) { return t < 32 ? 4 * 33 : t < 64 ? 33 + 32 : Untouched; });
  expressions<<<2, 96>>>(out, 0);
  check("expressions", 96, [](int t) { return t < 32 ? 501 : t < 64 ? -89 : 710; });
  cases<<<2, 96>>>(out, 5);
  check("cases", 96, [](int t) { return t < 32 ? 3233 : t < 64 ? -1 : 65; });
  partialWarp<<<2, dim3(5, 3, 3)>>>(out, 0);
  check("partialWarp", 45, [](int t) { return t % 2 == 0 ? 1 : t < 32 ? 10317 : 13507; });
  meeting<<<2, 96>>>(out, 0);
  check("meeting", 96, [](int t) { return t % 2 ? t + 1000 : -t; });
  groupVotes<<<2, 96>>>(out, 5);
  check("groupVotes", 96, [](int) { return 3241; });
  lockstep<<<2, 96>>>(out, 0);
  check("lockstep", 96, [](int t) { return t == 0 ? 63 * 64 / 2 : Untouched; });
  return failures != 0;
}
