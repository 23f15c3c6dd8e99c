// Calls of the Runtime API that HIP spells with other arguments, and its larger areas.
#include <assert.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <stdio.h>

#define OK(call) assert((call) == cudaSuccess)

__device__ int total;
__constant__ int step;

template <int Times> __global__ void __launch_bounds__(64, 2) add() { total += Times * step; }

__global__ void copyImage(cudaTextureObject_t from, cudaSurfaceObject_t to) {
  const float value = tex2D<float>(from, threadIdx.x + 0.5f, threadIdx.y + 0.5f);
  surf2Dwrite(2 * value, to, threadIdx.x * sizeof(float), threadIdx.y, cudaBoundaryModeTrap);
}

static void CUDART_CB mark(cudaStream_t, cudaError_t, void *flag) {
  *static_cast<bool *>(flag) = true;
}

static int readTotal() {
  int value = 0;
  OK(cudaMemcpyFromSymbolAsync(&value, total, sizeof value));
  OK(cudaDeviceSynchronize());
  return value;
}

static void launches() {
  const int three = 3;
  OK(cudaMemcpyToSymbolAsync(step, &three, sizeof three));
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, add<1>));
  OK(cudaFuncSetCacheConfig(add<1>, cudaFuncCachePreferL1));
  int blocks = 0, threads = 0;
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add<1>));
  assert(attributes.maxThreadsPerBlock == 64 && threads == 64);
  OK(cudaLaunchKernel(add<2>, 1, 1, nullptr));
  assert(readTotal() == 6);
}

static void graphs(cudaStream_t stream) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  add<1><<<1, 1, 0, stream>>>();
  OK(cudaStreamEndCapture(stream, &graph));

  cudaGraphNode_t kernel, copy;
  size_t count = 1;
  static const int ten = 10;
  OK(cudaGraphGetNodes(graph, &kernel, &count));
  OK(cudaGraphAddMemcpyNodeToSymbol(&copy, graph, nullptr, 0, step, &ten, sizeof ten, 0,
                                    cudaMemcpyHostToDevice));
#if CUDART_VERSION >= 13000
  OK(cudaGraphAddDependencies(graph, &copy, &kernel, nullptr, 1));
#else
  OK(cudaGraphAddDependencies(graph, &copy, &kernel, 1));
#endif
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaStreamSynchronize(stream));
  assert(readTotal() == 16);
}

static void images() {
  float pixels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc from = {}, to = {};
  from.resType = to.resType = cudaResourceTypeArray;
  OK(cudaMallocArray(&from.res.array.array, &format, 4, 2));
  OK(cudaMallocArray(&to.res.array.array, &format, 4, 2, cudaArraySurfaceLoadStore));
  OK(cudaMemcpy2DToArray(from.res.array.array, 0, 0, pixels, 16, 16, 2, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModePoint;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&texture, &from, &sampling, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &to));
  copyImage<<<1, dim3(4, 2)>>>(texture, surface);
  OK(cudaMemcpy2DFromArray(pixels, 16, to.res.array.array, 0, 0, 16, 2, cudaMemcpyDeviceToHost));
  assert(pixels[1][2] == 14);
}

static void memory(cudaStream_t stream) {
  int *host, *mapped, *managed, *pooled;
  OK(cudaHostAlloc(&host, sizeof(int), cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&mapped, host, 0));
  OK(cudaMallocManaged(&managed, sizeof(int)));
  *managed = 77;
#if CUDART_VERSION >= 13000
  const cudaMemLocation cpu = {cudaMemLocationTypeHost, 0};
  OK(cudaMemAdvise(managed, sizeof(int), cudaMemAdviseSetPreferredLocation, cpu));
  OK(cudaMemPrefetchAsync(managed, sizeof(int), {cudaMemLocationTypeDevice, 0}, 0, stream));
#endif
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocFromPoolAsync(&pooled, sizeof(int), pool, stream));
  OK(cudaMemcpyAsync(pooled, managed, sizeof(int), cudaMemcpyDefault, stream));
  OK(cudaMemcpyAsync(mapped, pooled, sizeof(int), cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(pooled, stream));

  bool isMarked = false;
  OK(cudaStreamAddCallback(stream, mark, &isMarked, 0));
  cudaEvent_t done;
  OK(cudaEventCreate(&done, cudaEventDisableTiming));
  OK(cudaEventRecord(done, stream));
  OK(cudaStreamWaitEvent(nullptr, done));
  OK(cudaStreamSynchronize(nullptr));
  assert(*host == 77 && isMarked);
}

int main() {
  cudaDeviceProp properties;
  int processors = 0;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  assert(properties.multiProcessorCount == processors && properties.unifiedAddressing);
  assert(properties.sharedMemPerMultiprocessor >= properties.sharedMemPerBlock);

  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaProfilerStart());
  launches();
  graphs(stream);
  images();
  memory(stream);
  puts("all is well");
}
