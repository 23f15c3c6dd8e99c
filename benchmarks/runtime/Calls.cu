// What the runtime and the driver add to a launch and to a small copy.
#include "Checked.h"

#include <benchmark/benchmark.h>

namespace {

__global__ void idle(int) {}

class Stream {
public:
  /// The first launch loads the image, which is not what is measured.
  Stream() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    launch();
    wait();
  }
  Stream(const Stream &) = delete;
  ~Stream() { check(cudaStreamDestroy(stream_)); }

  void launch() { idle<<<1, 1, 0, stream_>>>(0); }

  void wait() {
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream_));
  }

private:
  cudaStream_t stream_ = nullptr;
};

void launchAndWait(benchmark::State &state) {
  Stream stream;
  for (auto _ : state) {
    stream.launch();
    stream.wait();
  }
}

void launchBackToBack(benchmark::State &state) {
  constexpr int batch = 256;
  Stream stream;
  while (state.KeepRunningBatch(batch)) {
    for (int i = 0; i < batch; ++i)
      stream.launch();
    stream.wait();
  }
}

void smallCopy(benchmark::State &state, cudaMemcpyKind kind) {
  const size_t bytes = state.range(0);
  void *host = nullptr, *device = nullptr;
  check(cudaMallocHost(&host, bytes));
  check(cudaMalloc(&device, bytes));
  const bool upload = kind == cudaMemcpyHostToDevice;
  for (auto _ : state)
    check(cudaMemcpy(upload ? device : host, upload ? host : device, bytes, kind));
  check(cudaFree(device));
  check(cudaFreeHost(host));
}

void brief(benchmark::internal::Benchmark *benchmark) {
  benchmark->UseRealTime()->Unit(benchmark::kMicrosecond)->MinTime(0.2);
}

BENCHMARK(launchAndWait)->Apply(brief);
BENCHMARK(launchBackToBack)->Apply(brief)->Threads(1)->Threads(4);
BENCHMARK_CAPTURE(smallCopy, toDevice, cudaMemcpyHostToDevice)->Apply(brief)->Arg(8)->Arg(4096);
BENCHMARK_CAPTURE(smallCopy, toHost, cudaMemcpyDeviceToHost)->Apply(brief)->Arg(8)->Arg(4096);

} // namespace

BENCHMARK_MAIN();
