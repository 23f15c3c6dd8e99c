// Splits one job over every device with CUDA: heat spreading round a ring. Each device holds a part
// that matches its size, and after each step copies its edges straight to its neighbours. Between
// GPUs that cannot be peers, such as those of different generations, the driver relays the copy.
//
//   opencuda --offload-arch=sm_80,sm_90,sm_120 peers.cu
//   OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_90,sm_120 ./a.out
#include <cstdio>
#include <numeric>
#include <vector>

constexpr int cells = 20000;
constexpr int steps = 20;

__host__ __device__ int smoothed(int left, int own, int right) {
  return (left + 2 * own + right) / 4;
}

// Cells 0 and count + 1 are copies of the neighbours' edges.
__global__ void step(const int *before, int *after, int count) {
  const int i = 1 + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i <= count)
    after[i] = smoothed(before[i - 1], before[i], before[i + 1]);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

struct Part {
  int device = 0;
  int first = 0;
  int count = 0;
  int *before = nullptr;
  int *after = nullptr;
};

static std::vector<Part> splitByMultiprocessors() {
  int devices = 0;
  check(cudaGetDeviceCount(&devices));
  std::vector<int> sizes(devices);
  for (int device = 0; device < devices; ++device)
    check(cudaDeviceGetAttribute(&sizes[device], cudaDevAttrMultiProcessorCount, device));
  std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());

  std::vector<Part> parts;
  for (int device = 0, first = 0; device < devices; ++device) {
    const int end = cells * sizes[device] / sizes.back();
    parts.push_back({device, first, end - first});
    first = end;
  }
  return parts;
}

// Returns how many peers the current device has.
static int connectPeers(int device, const std::vector<Part> &parts) {
  int peers = 0;
  for (const Part &other : parts) {
    int possible = 0;
    if (other.device != device)
      check(cudaDeviceCanAccessPeer(&possible, device, other.device));
    if (possible)
      check(cudaDeviceEnablePeerAccess(other.device, 0));
    peers += possible;
  }
  return peers;
}

// cudaMemcpyPeer waits for earlier work on both devices, and later work on either waits for it.
static void exchangeEdges(const Part &left, const Part &right) {
  check(cudaMemcpyPeer(right.before, right.device, left.before + left.count, left.device,
                       sizeof(int)));
  check(cudaMemcpyPeer(left.before + left.count + 1, left.device, right.before + 1, right.device,
                       sizeof(int)));
}

static std::vector<int> spreadOnDevices(std::vector<int> ring) {
  std::vector<Part> parts = splitByMultiprocessors();
  for (Part &part : parts) {
    check(cudaSetDevice(part.device));
    check(cudaMalloc(&part.before, (part.count + 2) * sizeof(int)));
    check(cudaMalloc(&part.after, (part.count + 2) * sizeof(int)));
    check(cudaMemcpy(part.before + 1, &ring[part.first], part.count * sizeof(int),
                     cudaMemcpyHostToDevice));
    std::printf("device %d: %d cells, %d peers\n", part.device, part.count,
                connectPeers(part.device, parts));
  }
  for (int done = 0; done < steps; ++done) {
    for (size_t i = 0; i < parts.size(); ++i)
      exchangeEdges(parts[i], parts[(i + 1) % parts.size()]);
    for (Part &part : parts) {
      check(cudaSetDevice(part.device));
      step<<<(part.count + 255) / 256, 256>>>(part.before, part.after, part.count);
      check(cudaGetLastError());
      std::swap(part.before, part.after);
    }
  }
  for (const Part &part : parts) {
    check(cudaSetDevice(part.device));
    check(cudaMemcpy(&ring[part.first], part.before + 1, part.count * sizeof(int),
                     cudaMemcpyDeviceToHost));
    check(cudaFree(part.before));
    check(cudaFree(part.after));
  }
  return ring;
}

static std::vector<int> spreadOnHost(std::vector<int> ring) {
  for (int done = 0; done < steps; ++done) {
    const std::vector<int> before = ring;
    for (int i = 0; i < cells; ++i)
      ring[i] = smoothed(before[(i + cells - 1) % cells], before[i], before[(i + 1) % cells]);
  }
  return ring;
}

int main() {
  std::vector<int> ring(cells);
  for (int i = 0; i < cells; ++i)
    ring[i] = i * i % 100003;
  const bool right = spreadOnDevices(ring) == spreadOnHost(ring);
  std::puts(right ? "right" : "WRONG");
  return !right;
}
