// Unqualified min and max mean the same on the host as on the device.
#include "mirror.h"

#include <algorithm>
#include <type_traits>

enum { Width = 7 };

__host__ __device__ void fill(double *out) {
  const short narrow = 9;
  out[0] = min(3, Width);
  out[1] = max(-1, 2u);
  out[2] = min(2.5f, 1.25);
  out[3] = max(nanf(""), min(4.0, nan("")));
  out[4] = min(size_t{1} << 40, size_t{1} << 41);
  out[5] = max(narrow, narrow);
}

__global__ void fillOnDevice(double *out) { fill(out); }

static void standardOnesStillWin() {
  using namespace std;
  static_assert(is_same_v<decltype(min(1, 2)), const int &>);
  CHECK_EQ(max(1, 2), 2);
}

int main() {
  const double expected[] = {3, 4294967295.0, 1.25, 4, 1099511627776.0, 9};
  double host[6];
  fill(host);
  Mirror<double> device(6);
  fillOnDevice<<<1, 1>>>(device.device());
  device.download();
  for (int i = 0; i < 6; ++i)
    CHECK(host[i] == expected[i] && device[i] == expected[i]);
  standardOnesStillWin();
}
