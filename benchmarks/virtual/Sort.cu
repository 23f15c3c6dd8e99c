// Sorts pairs with CUB, whose radix sort has the largest kernels in common use.
#include <cub/device/device_radix_sort.cuh>

#include <algorithm>
#include <random>

int main() {
  constexpr int count = 1 << 20;
  unsigned *arrays = nullptr;
  cudaMallocManaged(&arrays, 4 * count * sizeof *arrays);
  unsigned *keys = arrays, *values = keys + count;
  unsigned *sortedKeys = values + count, *sortedValues = sortedKeys + count;
  std::generate_n(keys, count, std::mt19937(1));
  std::copy_n(keys, count, values);

  void *storage = nullptr;
  std::size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sortedKeys, values, sortedValues, count);
  cudaMalloc(&storage, bytes);
  cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sortedKeys, values, sortedValues, count);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 1;
  std::sort(keys, keys + count);
  return !std::equal(keys, keys + count, sortedKeys) ||
         !std::equal(keys, keys + count, sortedValues);
}
