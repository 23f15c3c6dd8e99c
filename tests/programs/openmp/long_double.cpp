// long double and 128-bit integers give on the device, bit for bit, what they give on the host.
// flags: -O0
// flags: -O2
#include "on_device.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <random>

namespace {

struct Weighted {
  char tag;
  long double weights[2];
};

#pragma omp declare target
Weighted table[2] = {{'a', {0.1L, 0.2L}}, {'b', {0.3L, -0.4L}}};
#pragma omp end declare target

constexpr int resultCount = 22;

[[gnu::noinline]] long double weigh(Weighted by, long double x) { return by.weights[1] * x; }

void compute(long double x, long double y, long double *results) {
  const __int128 wide = std::fabs(x) < 1e37L ? static_cast<__int128>(x) : 0;
  const long double values[resultCount] = {
      x + y,
      x - y,
      x * y,
      x / y,
      -x,
      std::sqrt(x),
      std::floor(x),
      std::ceil(x),
      std::trunc(x),
      std::copysign(x, y),
      static_cast<double>(x),
      static_cast<float>(x),
      static_cast<long double>((x < y) + 2 * (x == y) + 4 * (x >= y) + 8 * (x != y)),
      static_cast<long double>(std::fpclassify(x)),
      static_cast<long double>(wide),
      static_cast<long double>(static_cast<unsigned long>(wide)),
      static_cast<double>(wide * 3),
      static_cast<float>(wide * 3),
      static_cast<double>(static_cast<unsigned __int128>(wide)),
      static_cast<long double>(static_cast<__int128>(static_cast<double>(wide)) % 1001),
      weigh(table[x < y], x),
      std::log(x),
  };
  std::memcpy(results, values, sizeof values);
}

void arithmeticMatchesHost() {
  constexpr int count = 40;
  long double inputs[count] = {0.0L,     -0.0L,    1,           -1,       1 + LDBL_EPSILON,
                               0.5L,     -2.5L,    LDBL_MAX,    LDBL_MIN, LDBL_TRUE_MIN,
                               INFINITY, NAN,      -HUGE_VALL,  1e-310L,  0x1p32L,
                               1e-40L,   0x1p-64L, 0x1p64L - 1, DBL_MAX,  1 - LDBL_EPSILON / 2};
  std::mt19937_64 engine;
  for (int i = count / 2; i < count; ++i)
    inputs[i] = std::ldexp(static_cast<long double>(engine()), 9 * i - 320) * (i % 3 ? 1 : -1);

  static long double onDevice[count * count][resultCount];
#pragma omp target teams distribute parallel for map(from : onDevice)
  for (int i = 0; i < count * count; ++i)
    compute(inputs[i / count], inputs[i % count], onDevice[i]);

  for (int i = 0; i < count * count; ++i) {
    long double onHost[resultCount];
    compute(inputs[i / count], inputs[i % count], onHost);
    for (int k = 0; k < resultCount; ++k) {
      const long double got = onDevice[i][k];
      const long double wanted = onHost[k];
      // The host's logarithm is not always the nearest number.
      const bool isNear = k == resultCount - 1 && std::nextafter(got, wanted) == wanted;
      const bool isSame = std::isnan(wanted) ? std::isnan(got) : !std::memcmp(&got, &wanted, 10);
      if (!isSame && !isNear)
        fprintf(stderr, "result %d of %La and %La is %La, not %La\n", k, inputs[i / count],
                inputs[i % count], got, wanted);
      CHECK(isSame || isNear);
    }
  }
}

void constructsTakeIt() {
  const long double step = 1 + 0x1p-50L;
  long double sum = 0;
  long double counted = 0;
  long double last = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(counted, last)             \
    lastprivate(last)
  for (int i = 0; i < 300; ++i) {
    sum += step;
    last = i * step;
#pragma omp atomic
    counted += step;
  }
  long double counts[3] = {0, 0, 0};
#pragma omp target parallel for map(counts)
  for (int i = 0; i < 40; ++i) {
    long double next = i * step;
    ++next;
#pragma omp atomic compare
    counts[0] = counts[0] < next ? next : counts[0];
#pragma omp atomic compare
    counts[1] = counts[1] == 0.0L ? step : counts[1];
#pragma omp atomic
    counts[2]--;
  }
  CHECK(counts[0] == 39 * step + 1 && counts[1] == step && counts[2] == -40);
  CHECK(sum == 300 * step && counted == sum && last == 299 * step);
}

/// libstdc++ computes with long double for every real distribution.
template <typename Engine> void drawsMatchHost() {
  const auto draw = [] {
    Engine engine(42);
    return std::uniform_real_distribution<double>(0, 1)(engine) +
           std::generate_canonical<float, 24>(engine);
  };
  double onDevice = 0;
#pragma omp target map(from : onDevice)
  onDevice = draw();
  CHECK_NEAR(onDevice, draw(), 1e-15);
}

} // namespace

int main() {
  requireDevice();
  arithmeticMatchesHost();
  constructsTakeIt();
  drawsMatchHost<std::minstd_rand>();
  drawsMatchHost<std::ranlux24_base>();
}
