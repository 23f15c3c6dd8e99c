#!/usr/bin/env bash
# A launch that names no stream goes to the thread's own, if the command line asks for that.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >launch.cu <<'END'
#include <cstdio>
__global__ void plain() {}
template <int> __global__ void instance() {}
int main() {
  cudaGraph_t graph;
  size_t nodes = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  plain<<<1, 1>>>();
  instance<1><<<1, 1, 0, 0>>>();
  if (cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess)
    cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("captured %zu\n", nodes);
}
END
captures() {
  local count=$1
  shift
  succeeds "$@" -o app
  OPENCUDA_DEVICES=virtual:sm_90 succeeds ./app
  prints "captured $count"
}

captures 2 opencuda-nvcc -arch=sm_90 --default-stream per-thread -rdc=true launch.cu
captures 2 opencuda --offload-arch=sm_90 -O2 -fgpu-default-stream=per-thread launch.cu
captures 2 opencuda --offload-arch=sm_90 --no-toolkit -DCUDA_API_PER_THREAD_DEFAULT_STREAM launch.cu

# As under nvcc, the runtime's header has been read before a source can define the macro.
sed '1i #define CUDA_API_PER_THREAD_DEFAULT_STREAM' launch.cu >late.cu
captures 0 opencuda-nvcc -arch=sm_90 late.cu
