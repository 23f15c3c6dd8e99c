// CUB's device-wide scan, whose blocks wait for one another.
#include "mirror.h"

#include <cub/device/device_scan.cuh>

int main() {
  constexpr int n = 20000;
  Mirror<int> in(n), out(n);
  for (int i = 0; i < n; ++i)
    in[i] = i % 11 - 3;
  size_t bytes = 0;
  CHECK_CUDA(cub::DeviceScan::InclusiveSum(nullptr, bytes, in.device(), out.device(), n));
  Mirror<char> scratch(bytes);
  CHECK_CUDA(cub::DeviceScan::InclusiveSum(scratch.device(), bytes, in.upload(), out.device(), n));
  out.download();
  for (int i = 0, sum = 0; i < n; ++i)
    CHECK_EQ(out[i], sum += in[i]);
}
