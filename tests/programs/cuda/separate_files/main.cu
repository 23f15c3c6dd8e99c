// Each file brings its own image; private kernels and variables of one name stay apart.
#include "mirror.h"

#include "kernels.h"

static __device__ int secret = 1;
static __global__ void addSecret(int *data) { data[threadIdx.x] += secret; }

int main() {
  constexpr int n = 16;
  Mirror<int> data(n);
  for (int i = 0; i < n; ++i)
    data[i] = i;
  addSecret<<<1, n>>>(data.upload());
  add<<<1, n>>>(data.device(), 20);
  triple<<<1, n>>>(data.device());
  launchFromOtherFile(data.device(), n);
  data.download();
  for (int i = 0; i < n; ++i)
    CHECK_EQ(data[i], (i + 1 + 20) * 3 + 300 + 4000);
}
