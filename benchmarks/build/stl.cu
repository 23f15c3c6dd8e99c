#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

template <typename T> __global__ void scale(T *values, unsigned count) {
  const T edited = 1;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= edited;
}

int main(int argc, char **argv) {
  std::vector<double> values(argc > 1 ? std::stoul(argv[1]) : 1024);
  std::iota(values.begin(), values.end(), 0);
  const size_t bytes = values.size() * sizeof(double);
  double *buffer = nullptr;
  cudaMalloc(&buffer, bytes);
  cudaMemcpy(buffer, values.data(), bytes, cudaMemcpyHostToDevice);
  scale<<<values.size() / 256 + 1, 256>>>(buffer, values.size());
  cudaMemcpy(values.data(), buffer, bytes, cudaMemcpyDeviceToHost);
  std::cout << *std::max_element(values.begin(), values.end()) << '\n';
}
