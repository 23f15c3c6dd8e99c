// Device code reads the constants of its file, though none is declare target.
// flags: -O0 -fopenmp-version=45
// flags: -O2
#include "on_device.h"

#include <array>

namespace {

const int weights[64] = {3, 5, 7};
const char *const names[] = {"zero", "one"};
const int *const rows[] = {weights, weights + 1};
constexpr std::array<short, 3> primes = {2, 3, 5};

struct Stencil {
  static constexpr float factors[] = {0.25F, 0.5F};
  constexpr explicit Stencil(int width) : width(width) {}
  int width;
};
const Stencil stencils[] = {Stencil(4), Stencil(6)};

template <int base> constexpr int powers[] = {1, base, base *base};

int twice(int value) { return 2 * value; }
int thrice(int value) { return 3 * value; }
int (*const operations[])(int) = {twice, thrice};

int sumOfAll(int i) {
  return weights[i] + names[i][0] + *rows[i] + primes[i] +
         static_cast<int>(4 * Stencil::factors[i]) + stencils[i].width + powers<10>[i] +
         operations[i](100);
}

int openFiles(int) { return fflush(nullptr); }

} // namespace

// The device has no such function, and does not use this table.
extern int (*const hostOperations[])(int);
int (*const hostOperations[])(int) = {openFiles};

int main() {
  requireDevice();
  static constexpr int local[] = {1000, 2000};
  int sums[2] = {};
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < 2; ++i)
    sums[i] = sumOfAll(i) + primes[i] + local[i];
  for (int i = 0; i < 2; ++i)
    CHECK_EQ(sums[i], sumOfAll(i) + primes[i] + local[i]);
  CHECK_EQ(hostOperations[0](0), 0);
}
