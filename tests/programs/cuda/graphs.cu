// Graphs that are built node by node or captured from streams, then launched and updated.
#include "mirror.h"

/// Shifts a decimal digit in, so the value tells what ran and in which order.
__global__ void append(int *value, int digit) { *value = 10 * *value + digit; }
__global__ void add(int *sum, const int *term) { *sum += *term; }
__global__ void finishSum(int *sum, int *terms) { *sum = terms[0] * 100 + terms[1]; }

__device__ int published;

cudaStream_t stream;

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned flags = 0) {
  cudaGraphExec_t exec = nullptr;
  CHECK_CUDA(cudaGraphInstantiate(&exec, graph, flags));
  return exec;
}

void run(cudaGraphExec_t exec) {
  CHECK_CUDA(cudaGraphLaunch(exec, stream));
  CHECK_CUDA(cudaStreamSynchronize(stream));
}

template <typename Body> cudaGraph_t capture(Body body) {
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  body();
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void builtByHand() {
  Mirror<int> value(1);
  int *device = value.device(), digit = 4, *seen = nullptr;
  CHECK_CUDA(cudaMallocHost(&seen, sizeof(int)));
  void *arguments[] = {&device, &digit};
  cudaKernelNodeParams launch = {(void *)append, 1, 1, 0, arguments, nullptr};
  cudaMemsetParams fill = {device, 0, 3, sizeof(int), 1, 1};
  cudaHostNodeParams negate = {[](void *data) { *static_cast<int *>(data) *= -1; }, seen};
  cudaGraph_t child = capture([&] { append<<<1, 1, 0, stream>>>(device, 5); });

  cudaGraph_t graph, clone;
  cudaGraphNode_t filled, kernel, nested, stored, copied, called;
  CHECK_CUDA(cudaGraphCreate(&graph, 0));
  CHECK_CUDA(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  CHECK_CUDA(cudaGraphAddKernelNode(&kernel, graph, &filled, 1, &launch));
  cudaKernelNodeAttrValue priority = {}, kept = {};
  CHECK_CUDA(cudaDeviceGetStreamPriorityRange(nullptr, &priority.priority));
  CHECK_CUDA(cudaGraphKernelNodeSetAttribute(kernel, cudaKernelNodeAttributePriority, &priority));
  CHECK_CUDA(cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributePriority, &kept));
  CHECK_EQ(kept.priority, priority.priority);
  CHECK_CUDA(cudaGraphAddChildGraphNode(&nested, graph, &kernel, 1, child));
  CHECK_CUDA(cudaGraphAddMemcpyNodeToSymbol(&stored, graph, &nested, 1, published, device,
                                            sizeof(int), 0, cudaMemcpyDeviceToDevice));
  CHECK_CUDA(cudaGraphAddMemcpyNodeFromSymbol(&copied, graph, &stored, 1, seen, published,
                                              sizeof(int), 0, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaGraphAddHostNode(&called, graph, &copied, 1, &negate));
  CHECK_CUDA(cudaGraphDestroy(child));
  CHECK_CUDA(cudaGraphClone(&clone, graph));

  // The node took a copy of its arguments.
  digit = 7;
  cudaGraphExec_t exec = instantiate(graph);
  run(exec);
  CHECK_EQ(*seen, -345);
  cudaKernelNodeParams stated;
  CHECK_CUDA(cudaGraphKernelNodeGetParams(kernel, &stated));
  CHECK(stated.func == (void *)append && *static_cast<int *>(stated.kernelParams[1]) == 4);

  CHECK_CUDA(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
  run(exec);
  CHECK_EQ(*seen, -375);
  CHECK_CUDA(cudaGraphNodeSetEnabled(exec, kernel, 0));
  CHECK_CUDA(cudaGraphDestroy(graph));
  run(exec);
  CHECK_EQ(*seen, -35);
  run(instantiate(clone));
  CHECK_EQ(*seen, -345);
  CHECK_CUDA(cudaFreeHost(seen));
}

void capturedFromTwoStreams() {
  Mirror<int> values(3);
  int *terms = values.device(), *sum = terms + 2;
  cudaStream_t side;
  cudaEvent_t forked, joined;
  CHECK_CUDA(cudaStreamCreate(&side));
  CHECK_CUDA(cudaEventCreate(&forked));
  CHECK_CUDA(cudaEventCreate(&joined));
  auto diamond = [&](int digit) {
    return capture([&] {
      append<<<1, 1, 0, stream>>>(terms + 1, 1);
      CHECK_CUDA(cudaEventRecord(forked, stream));
      CHECK_CUDA(cudaStreamWaitEvent(side, forked));
      append<<<1, 1, 0, side>>>(terms + 1, digit);
      CHECK_CUDA(cudaEventRecord(joined, side));
      append<<<1, 1, 0, stream>>>(terms, 3);
      CHECK_CUDA(cudaStreamWaitEvent(stream, joined));
      finishSum<<<1, 1, 0, stream>>>(sum, terms);
      CHECK_CUDA(cudaMemsetAsync(terms, 0, 2 * sizeof(int), stream));
    });
  };
  cudaGraphExec_t exec = instantiate(diamond(2));
  values.download();
  CHECK_EQ(values[2], 0);
  run(exec);
  values.download();
  CHECK_EQ(values[2], 312);

  cudaGraphExecUpdateResultInfo outcome;
  CHECK_CUDA(cudaGraphExecUpdate(exec, diamond(9), &outcome));
  run(exec);
  values.download();
  CHECK_EQ(values[2], 319);
}

void withMemoryOfItsOwn() {
  Mirror<int> sum(1);
  cudaGraphExec_t exec = instantiate(capture([&] {
    int *scratch = nullptr;
    CHECK_CUDA(cudaMallocAsync(&scratch, sizeof(int), stream));
    CHECK_CUDA(cudaMemsetAsync(scratch, 0, sizeof(int), stream));
    append<<<1, 1, 0, stream>>>(scratch, 6);
    add<<<1, 1, 0, stream>>>(sum.device(), scratch);
    CHECK_CUDA(cudaFreeAsync(scratch, stream));
  }));
  for (int launch = 0; launch < 3; ++launch)
    CHECK_CUDA(cudaGraphLaunch(exec, stream));
  CHECK_CUDA(cudaGraphExecDestroy(exec));
  sum.download();
  CHECK_EQ(sum[0], 18);
}

int main() {
  CHECK_CUDA(cudaStreamCreate(&stream));
  builtByHand();
  capturedFromTwoStreams();
  int hasPools = 0;
  CHECK_CUDA(cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, 0));
  if (hasPools)
    withMemoryOfItsOwn();
}
