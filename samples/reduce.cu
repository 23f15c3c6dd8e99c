// Sums an array with warp shuffles, on each device in turn.
//
//   opencuda --offload-arch=sm_80,sm_90,sm_120 reduce.cu && ./a.out
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void sum(const int *values, unsigned count, int *total) {
  int mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    mine += values[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, distance);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, mine);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

static int sumOnDevice(const std::vector<int> &values) {
  int *buffer = nullptr;
  check(cudaMalloc(&buffer, (values.size() + 1) * sizeof(int)));
  check(cudaMemset(buffer, 0, sizeof(int)));
  check(cudaMemcpy(buffer + 1, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
  sum<<<32, 256>>>(buffer + 1, values.size(), buffer);
  check(cudaGetLastError());
  int total = 0;
  check(cudaMemcpy(&total, buffer, sizeof(int), cudaMemcpyDeviceToHost));
  check(cudaFree(buffer));
  return total;
}

int main() {
  std::vector<int> values(50000);
  std::iota(values.begin(), values.end(), 0);
  const int expected = std::accumulate(values.begin(), values.end(), 0);

  int devices = 0;
  int failures = 0;
  check(cudaGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, device));
    check(cudaSetDevice(device));
    const int total = sumOnDevice(values);
    std::printf("device %d (%s): %d, %s\n", device, properties.name, total,
                total == expected ? "right" : "WRONG");
    failures += total != expected;
  }
  return failures;
}
