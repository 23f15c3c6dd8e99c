// The runtime's calls: queues and their order, callbacks, boxes, variables and errors.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#define EXPECT(condition)                                                                          \
  if (!(condition)) {                                                                              \
    printf("failed: %s\n", #condition);                                                            \
    exit(1);                                                                                       \
  }
#define CHECK(call) EXPECT((call) == cudaSuccess)
#define UPLOAD(to, from) cudaMemcpy(to, from, sizeof(from), cudaMemcpyHostToDevice)

struct __align__(16) Node {
  int value;
  Node *next;
};

__constant__ int weights[3] = {1, 2, 3}; // the host changes the last
__device__ int total = 100, *lent;
__managed__ int visits = 7, table[] = {4, 5, 6};
__managed__ float unset;

__global__ void appendDigit(int *number, int digit) { *number = *number * 10 + digit; }

__global__ void walk(const Node *node, float3 *point, __half *scale) {
  static int calls = 40;
  for (int i = 0; node; node = node->next)
    total += weights[i++] * node->value;
  visits += table[2] + *lent + ++calls;
  unset += 1.5F;
  point[1].z = point[0].x * __half2float(*scale);
}

static void CUDART_CB waitForRelease(void *isReleased) {
  while (!*static_cast<std::atomic<bool> *>(isReleased))
    std::this_thread::yield();
}

static void CUDART_CB appendOnHost(cudaStream_t, cudaError_t status, void *number) {
  *static_cast<int *>(number) = *static_cast<int *>(number) * 10 + (status == cudaSuccess ? 4 : 0);
}

static void queues() {
  int *number, *mapped;
  CHECK(cudaHostAlloc((void **)&number, sizeof(int), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer((void **)&mapped, number, 0));
  *number = 0;
  cudaStream_t first, second, free;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreateWithFlags(&second, cudaStreamDefault));
  CHECK(cudaStreamCreateWithPriority(&free, cudaStreamNonBlocking, 0));
  cudaEvent_t start, end;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));

  // The first stream is held, so only the default stream's ordering keeps the digits in order.
  std::atomic<bool> isReleased{false};
  std::thread releaser([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    isReleased = true;
  });
  CHECK(cudaEventRecord(start));
  CHECK(cudaLaunchHostFunc(first, waitForRelease, &isReleased));
  appendDigit<<<1, 1, 0, first>>>(mapped, 1);
  appendDigit<<<1, 1>>>(mapped, 2);
  appendDigit<<<1, 1, 0, second>>>(mapped, 3);
  CHECK(cudaStreamAddCallback(second, appendOnHost, number, 0));
  CHECK(cudaEventRecord(end, second));
  CHECK(cudaStreamWaitEvent(free, end, 0));
  appendDigit<<<1, 1, 0, free>>>(mapped, 5);
  CHECK(cudaStreamSynchronize(free));
  releaser.join();
  EXPECT(*number == 12345);

  float milliseconds = -1;
  CHECK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds >= 0);
  CHECK(cudaEventQuery(end));
  while (cudaStreamQuery(free) == cudaErrorNotReady) {
  }
  CHECK(cudaStreamDestroy(first));
  CHECK(cudaFreeHost(number));
}

static void boxes() {
  char whole[2][3][4], part[2][2] = {};
  for (int i = 0; i < 24; ++i)
    whole[i / 12][i / 4 % 3][i % 4] = char(i);
  const cudaExtent extent = make_cudaExtent(4, 3, 2);
  cudaPitchedPtr box;
  CHECK(cudaMalloc3D(&box, extent));
  CHECK(cudaMemset3D(box, 0, extent));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(whole, 4, 4, 3);
  copy.dstPtr = box;
  copy.srcPos = make_cudaPos(1, 1, 1);
  copy.extent = make_cudaExtent(2, 2, 1);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  CHECK(cudaMemset2D(box.ptr, box.pitch, 99, 1, 2));
  CHECK(cudaMemcpy2D(part, 2, box.ptr, box.pitch, 2, 2, cudaMemcpyDeviceToHost));
  EXPECT(part[0][0] == 99 && part[0][1] == 18 && part[1][0] == 99 && part[1][1] == 22);
}

static void variables() {
  Node *nodes;
  float3 *points;
  __half *scale;
  CHECK(cudaMalloc(&nodes, 3 * sizeof(Node)));
  CHECK(cudaMallocManaged(&points, 2 * sizeof(float3), cudaMemAttachGlobal));
  CHECK(cudaMallocManaged(&scale, sizeof(__half)));
  const Node list[] = {{10, nodes + 2}, {30, nullptr}, {20, nodes + 1}};
  CHECK(UPLOAD(nodes, list));
  points[0] = make_float3(3, 0, 0);
  *scale = __float2half(0.5F);
  const int last = 5, *firstValue = &nodes->value;
  CHECK(cudaMemcpyToSymbol(weights, &last, sizeof last, 2 * sizeof(int)));
  CHECK(cudaMemcpyToSymbol(lent, &firstValue, sizeof firstValue));
  CHECK(cudaFuncSetCacheConfig(walk, cudaFuncCachePreferL1));
  table[2] = 60;
  walk<<<1, 1>>>(nodes, points, scale);
  int sum = 0;
  CHECK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  EXPECT(sum == 300 && visits == 118 && unset == 1.5F && points[1].z == 1.5F);
  EXPECT(sizeof table == 3 * sizeof(int) && max(sum, 1U) == 300 && rsqrtf(4) == 0.5F);
}

static void errors() {
  int *number, value = 0;
  CHECK(cudaMalloc(&number, sizeof(int)));
  for (const dim3 block : {dim3(0), dim3(33, 32), dim3(1, 1, 65)}) {
    appendDigit<<<1, block>>>(number, 1);
    EXPECT(cudaGetLastError() != cudaSuccess);
  }
  EXPECT(cudaMemset(number, 0, 1 << 20) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(total, &value, sizeof value, 4) == cudaErrorInvalidValue);
  EXPECT(cudaFree(&value) == cudaErrorInvalidValue);
  printf("%s\n", cudaGetErrorString(cudaGetLastError()));
  CHECK(cudaMemcpy(number, &value, 0, cudaMemcpyDefault));
  CHECK(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  EXPECT(value == 32);
  CHECK(cudaDeviceReset());
  CHECK(cudaMemcpyFromSymbol(&value, total, sizeof value));
  EXPECT(value == 100);
}

int main() {
  queues();
  boxes();
  variables();
  errors();
  puts("all as expected");
}
