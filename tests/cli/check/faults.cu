// Planted faults, one for each argument. A comment that starts with its name marks the line that
// the case's finding must name, and says how the finding starts.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

constexpr int n = 64;

int *zeros(int count = n) {
  int *data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  cudaMemset(data, 0, count * sizeof(int));
  return data;
}

/// Runs the kernel on zeros, and on a number that the compiler cannot know.
template <void (*kernel)(int *, int), int blocks = 1, int threads = n, int sharedBytes = 0>
void run() {
  int *data = zeros();
  kernel<<<blocks, threads, sharedBytes>>>(data, 1);
  cudaFree(data);
}

__global__ void fill(int *data, int one) {
  data[threadIdx.x] = one; // freed: memory: write of 4 bytes after free
}

// Memory.

__global__ void pastEnd(int *data, int one) {
  data[threadIdx.x + one] = 1; // pastEnd: memory: out-of-bounds write of 4 bytes
}

__global__ void beforeStart(int *data, int one) {
  const int left = data[int(threadIdx.x) - one]; // beforeStart: memory: out-of-bounds read
  __syncthreads();
  data[threadIdx.x] = left;
}

__global__ void atomicPastEnd(int *data, int one) {
  atomicAdd(data + n * one, 1); // atomicPastEnd: memory: out-of-bounds atomic update
}

__global__ void misaligned(int *data, int one) {
  *reinterpret_cast<long *>(data + one) = one; // misaligned: memory: misaligned write of 8 bytes
}

__global__ void nullPointer(int *data, int) {
  *reinterpret_cast<int *>(long(*data)) = 1; // nullPointer: memory: write of 4 bytes at an illegal
}

__global__ void sharedOverrun(int *data, int one) {
  __shared__ int first[n], second[n];
  first[threadIdx.x] = second[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int next = first[threadIdx.x + one]; // sharedOverrun: memory: out-of-bounds read
  data[threadIdx.x] = next + second[n - 1 - threadIdx.x];
}

__global__ void dynamicOverrun(int *, int one) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = one; // dynamicOverrun: memory: out-of-bounds write
}

__global__ void localOverrun(int *data, int one) {
  int first[8] = {}, second[8] = {};
  second[one] = 1;
  first[8 * one] = 2; // localOverrun: memory: out-of-bounds write
  data[threadIdx.x] = first[threadIdx.x % 8] + second[2 * one];
}

__device__ int table[4], neighbour[4];
__global__ void variableOverrun(int *data, int one) {
  neighbour[one] = 1;
  table[3 + one] = 1; // variableOverrun: memory: out-of-bounds write
  data[threadIdx.x] = table[threadIdx.x % 4] + neighbour[threadIdx.x % 4];
}

__global__ void otherThreadsLocal(int *data, int one) {
  __shared__ int *published[n];
  int mine[2] = {1, 2};
  published[threadIdx.x] = mine;
  __syncthreads();
  int *theirs = published[threadIdx.x ^ 1];
  data[threadIdx.x] = theirs[one]; // otherThreadsLocal: memory: read of 4 bytes in another thread
  __syncthreads();
}

__device__ int *volatile publishedShared;
__global__ void otherBlocksShared(int *data, int) {
  __shared__ int mine;
  mine = 1;
  if (blockIdx.x == 0) {
    publishedShared = &mine;
    return;
  }
  int *theirs = nullptr;
  while (!theirs)
    theirs = publishedShared;
  *data = *theirs; // otherBlocksShared: memory: read of 4 bytes in another block
}

__device__ int *volatile heapBlock;
__global__ void heapOverrun(int *, int one) {
  heapBlock = static_cast<int *>(malloc(3 * sizeof(int)));
  heapBlock[2 + one] = 1; // heapOverrun: memory: out-of-bounds write
  free(heapBlock);
}

__global__ void heapAfterFree(int *data, int) {
  heapBlock = static_cast<int *>(malloc(sizeof(int)));
  *heapBlock = 1;
  free(heapBlock);
  *data = *heapBlock; // heapAfterFree: memory: read of 4 bytes after free
}

__global__ void doubleFree(int *, int) {
  heapBlock = static_cast<int *>(malloc(sizeof(int)));
  free(heapBlock);
  free(heapBlock); // doubleFree: memory: double free
}

void freed() {
  int *data = zeros();
  cudaFree(data);
  int *successor = zeros();
  fill<<<1, n>>>(data, 1);
  cudaFree(successor);
}

__global__ void fillPeer(int *data) {
  *data = 1; // noPeerAccess: memory: write of 4 bytes on device 0 from device 1, without peer
}

void noPeerAccess() {
  int *data = zeros();
  cudaSetDevice(1);
  fillPeer<<<1, 1>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
}

__global__ void fillEarly(int *data) {
  *data = 1; // beforeAsyncAllocation: memory: write of 4 bytes before its stream has allocated
}

__global__ void awaitHost(const volatile int *go) {
  while (!*go) {
  }
}

void beforeAsyncAllocation() {
  cudaStream_t owner, other;
  cudaStreamCreate(&owner);
  cudaStreamCreate(&other);
  int *go = nullptr, *data = nullptr;
  cudaMallocHost(&go, sizeof(int));
  *go = 0;
  awaitHost<<<1, 1, 0, owner>>>(go);
  cudaMallocAsync(&data, sizeof(int), owner);
  fillEarly<<<1, 1, 0, other>>>(data);
  cudaStreamSynchronize(other);
  *go = 1;
  cudaFreeAsync(data, owner);
  cudaFreeHost(go);
}

__global__ void fillLate(int *data) {
  *data = 1; // afterAsyncFree: memory: write of 4 bytes after free
}

void afterAsyncFree() {
  int *data = nullptr;
  cudaMallocAsync(&data, sizeof(int), nullptr);
  cudaFreeAsync(data, nullptr);
  fillLate<<<1, 1>>>(data);
  cudaDeviceSynchronize();
}

__global__ void fillAfterGraph(int *data) {
  *data = 1; // afterGraphFree: memory: write of 4 bytes after free
}

void afterGraphFree() {
  int *data = nullptr;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&data, sizeof(int), cudaStreamPerThread);
  cudaFreeAsync(data, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  fillAfterGraph<<<1, 1>>>(data);
  cudaDeviceSynchronize();
}

// Races.

__global__ void noBarrier(int *data, int one) {
  __shared__ int tile[n];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = one;
  data[threadIdx.x] = tile[(threadIdx.x + n - 1) % n]; // noBarrier: race: read of 4 bytes races
}

__global__ void noSecondBarrier(int *data, int one) {
  __shared__ int tile[n];
  for (int round = 0; round <= one; ++round) {
    tile[threadIdx.x] = round; // noSecondBarrier: race: write of 4 bytes races with a read
    __syncthreads();
    data[threadIdx.x] += tile[n - 1 - threadIdx.x];
  }
}

__global__ void onlyWarpBarrier(int *data, int one) {
  __shared__ int tile[n];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = one;
  __syncwarp();
  data[threadIdx.x] = tile[threadIdx.x % 32]; // onlyWarpBarrier: race: read of 4 bytes races
}

__global__ void plainSum(int *data, int one) {
  *data += one; // plainSum: race: read of 4 bytes races with a write
}

// In these, some threads discard what they read.

__global__ void chosenRead(int *data, int one) {
  const int first = data[0]; // chosenRead: race: read of 4 bytes races with a write
  data[threadIdx.x] = threadIdx.x == 5 * one ? first : one;
}

__global__ void usedAfterBarrier(int *data, int one) {
  const int next = data[(threadIdx.x + 1) % n];
  data[threadIdx.x] = one; // usedAfterBarrier: race: write of 4 bytes races with a read
  __syncthreads();
  if (threadIdx.x == 5 * one)
    data[threadIdx.x] = next;
}

__global__ void earlyTermOfSum(int *data, int one) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < 4 * one; ++i)
    sum += i != 2 * one ? data[i] * one : one; // earlyTermOfSum: race: read of 4 bytes races
  if (threadIdx.x % 8 == 0)
    data[threadIdx.x] = sum + one;
}

__global__ void sameByte(int *data, int) {
  reinterpret_cast<char *>(data)[threadIdx.x / 2] = threadIdx.x; // sameByte: race: write of 1 byte
}

__global__ void atomicBeforeZeroing(int *data, int one) {
  if (threadIdx.x == 0)
    *data = one;
  atomicAdd(data, 1); // atomicBeforeZeroing: race: atomic update of 4 bytes races with a write
}

__global__ void blockAtomicAcrossBlocks(int *data, int) {
  asm volatile("red.cta.add.u32 [%0], 1;" ::"l"(data)); // blockAtomicAcrossBlocks: race: atomic
}

template <bool fencesBlock> __device__ bool publish(int *data, int one) {
  if (blockIdx.x == 1) {
    while (atomicAdd(data + 1, 0) == 0) {
    }
    return true;
  }
  data[0] = one;
  if (fencesBlock)
    __threadfence_block();
  atomicAdd(data + 1, 1);
  return false;
}

__global__ void noFence(int *data, int one) {
  if (publish<false>(data, one))
    data[2] = data[0]; // noFence: race: read of 4 bytes races with a write
}

__global__ void narrowFence(int *data, int one) {
  if (publish<true>(data, one))
    data[2] = data[0]; // narrowFence: race: read of 4 bytes races with a write
}

__global__ void readBeforeFlag(int *data, int one) {
  if (blockIdx.x == 0) {
    data[0] = one;
    __threadfence();
    atomicExch(data + 1, 1);
    return;
  }
  int early = 0;
  asm volatile("ld.u32 %0, [%1];" : "=r"(early) : "l"(data)); // readBeforeFlag: race: read of 4
  if (atomicAdd(data + 1, 0) == 1)
    data[2] = early;
}

__global__ void twoLocks(int *data, int one) {
  int *lock = data + 1 + threadIdx.x % 2;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *data += one; // twoLocks: race: read of 4 bytes races with a write
  __threadfence();
  atomicExch(lock, 0);
}

// Synchronisation.

__global__ void skippedBarrier(int *data, int one) {
  if (threadIdx.x < 16)
    __syncthreads(); // skippedBarrier: sync: divergent barrier
  data[threadIdx.x] = one;
}

__global__ void twoBarriers(int *data, int one) {
  if (threadIdx.x % 2 == 0) {
    data[threadIdx.x] = one;
    __syncthreads(); // twoBarriers: sync: divergent barrier
  }
  data[threadIdx.x] += 2;
  __syncthreads();
}

__global__ void skippedGroupSync(int *data, int one) {
  if (threadIdx.x < 40)
    cooperative_groups::this_thread_block().sync(); // skippedGroupSync: sync: divergent barrier
  data[threadIdx.x] = one;
}

__global__ void maskWithoutSelf(int *, int) {
  __syncwarp(0xffff); // maskWithoutSelf: sync: a lane is not in its own mask
}

__global__ void maskTooWide(int *data, int one) {
  if (threadIdx.x < 16)
    one = __any_sync(~0U, threadIdx.x); // maskTooWide: sync: the mask 0xffffffff names a lane
  data[threadIdx.x] = one;
}

__global__ void absentLane(int *data, int one) {
  if (threadIdx.x < 16)
    data[threadIdx.x] = __shfl_down_sync(0xffff, one, 1); // absentLane: sync: a shuffle reads
}

__global__ void crossedWaits(int *, int) {
  if (threadIdx.x < 16)
    __syncwarp(); // crossedWaits: sync: deadlock: every thread
  __syncthreads();
}

__global__ void flagNeverSet(int *data, int) {
  const volatile int *flag = data;
  while (*flag == 0) { // flagNeverSet: sync: deadlock: a loop waits
  }
}

__global__ void flagReadOnce(int *data, int) {
  if (*data != 0)
    return;
  for (;;) // flagReadOnce: sync: deadlock: a loop waits
    asm volatile("");
}

__global__ void lockNeverReleased(int *data, int) {
  while (atomicCAS(data, 0, 1) != 0) { // lockNeverReleased: sync: deadlock: a loop waits
  }
}

__global__ void blockNeverStarts(int *data, int) {
  atomicAdd(data, 1);
  for (int turn = 0; atomicAdd(data, 0) <= gridDim.x; ++turn) // blockNeverStarts: sync: deadlock
    data[1 + blockIdx.x] = turn;
}

// Uninitialised memory.

__global__ void scale(const int *in, int *out) {
  out[threadIdx.x] = 3 * in[threadIdx.x]; // halfCopied: init: read of 4 bytes of uninitialised
}

__global__ void copy(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x]; // fetchedCopy: init: read of 4 bytes of uninitialised
}

template <void (*kernel)(const int *, int *)> void runOnHalf() {
  int host[n] = {}, *in = nullptr, *out = zeros();
  cudaMalloc(&in, sizeof host);
  cudaMemcpy(in, host, sizeof host / 2, cudaMemcpyHostToDevice);
  kernel<<<1, n>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
}

__global__ void count(int *total) {
  atomicAdd(total, 1); // managedCounter: init: read of 4 bytes of uninitialised
}

void managedCounter() {
  int *total = nullptr;
  cudaMallocManaged(&total, sizeof(int));
  count<<<1, n>>>(total);
  cudaFree(total);
}

__global__ void unwrittenShared(int *data, int one) {
  __shared__ int tile[n];
  if (threadIdx.x > 0)
    tile[threadIdx.x] = one;
  __syncthreads();
  int value = tile[threadIdx.x]; // unwrittenShared: init: read of 4 bytes of uninitialised
  value += __shfl_xor_sync(~0U, value, 1);
  if (threadIdx.x == 1)
    *data = value;
}

__global__ void unwrittenLocal(int *data, int one) {
  int values[8];
  values[one] = 1;
  const int value = values[2 * one]; // unwrittenLocal: init: read of 4 bytes of uninitialised
  if (value > 0)
    printf("positive\n");
}

void fetchedUnwritten() {
  int host[n], *data = nullptr;
  cudaMalloc(&data, sizeof host);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost); // fetchedUnwritten: init: copy
  cudaFree(data);
}

// Leaks.

void deviceLeak() {
  int *data = nullptr;
  cudaMalloc(&data, 100); // deviceLeak: leak: 100 bytes of device memory never freed
}

void leakAtReset() {
  int *data = nullptr;
  cudaMallocHost(&data, 100); // leakAtReset: leak: 100 bytes of pinned memory never freed
  cudaDeviceReset();
}

__global__ void heapLeak(int *, int) {
  heapBlock = static_cast<int *>(malloc(8)); // heapLeak: leak: 512 bytes of the device heap
}

struct Case {
  std::string_view name;
  void (*run)();
};

#define KERNEL(name, ...) {#name, run<name __VA_OPT__(, ) __VA_ARGS__>}
#define HOST(name) {#name, name}

constexpr Case cases[] = {
    KERNEL(pastEnd),
    KERNEL(beforeStart),
    KERNEL(atomicPastEnd),
    KERNEL(misaligned),
    KERNEL(nullPointer),
    KERNEL(sharedOverrun),
    KERNEL(dynamicOverrun, 1, n, n),
    KERNEL(localOverrun),
    KERNEL(variableOverrun),
    KERNEL(otherThreadsLocal),
    KERNEL(otherBlocksShared, 2, 1),
    KERNEL(heapOverrun, 1, 1),
    KERNEL(heapAfterFree, 1, 1),
    KERNEL(doubleFree, 1, 1),
    HOST(freed),
    HOST(noPeerAccess),
    HOST(beforeAsyncAllocation),
    HOST(afterAsyncFree),
    HOST(afterGraphFree),
    KERNEL(noBarrier),
    KERNEL(noSecondBarrier),
    KERNEL(onlyWarpBarrier),
    KERNEL(plainSum, 2, 1),
    KERNEL(chosenRead),
    KERNEL(usedAfterBarrier),
    KERNEL(earlyTermOfSum),
    KERNEL(sameByte),
    KERNEL(atomicBeforeZeroing),
    KERNEL(blockAtomicAcrossBlocks, 2),
    KERNEL(noFence, 2, 1),
    KERNEL(narrowFence, 2, 1),
    KERNEL(readBeforeFlag, 2, 1),
    KERNEL(twoLocks),
    KERNEL(skippedBarrier),
    KERNEL(twoBarriers),
    KERNEL(skippedGroupSync),
    KERNEL(maskWithoutSelf),
    KERNEL(maskTooWide),
    KERNEL(absentLane),
    KERNEL(crossedWaits),
    KERNEL(flagNeverSet, 2),
    KERNEL(flagReadOnce),
    KERNEL(lockNeverReleased),
    KERNEL(blockNeverStarts, 3, 1),
    {"halfCopied", runOnHalf<scale>},
    {"fetchedCopy", runOnHalf<copy>},
    HOST(managedCounter),
    KERNEL(unwrittenShared),
    KERNEL(unwrittenLocal),
    HOST(fetchedUnwritten),
    HOST(deviceLeak),
    HOST(leakAtReset),
    KERNEL(heapLeak),
};

} // namespace

int main(int, char **argv) {
  for (const Case &planted : cases)
    if (planted.name == argv[1])
      planted.run();
}
