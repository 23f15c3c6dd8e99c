// Scans start from the variable's value, in every form of loop, on the device and on the host.
// flags: -O0
// flags: -O2
#include "on_device.h"

constexpr int most = 200;

#pragma omp begin declare target
int running;
#pragma omp end declare target

template <typename T> void orphaned(int n, T *out) {
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp for reduction(inscan, + : running)
#endif
  for (int i = 0; i < n; ++i) {
    out[i] = running;
#ifdef __OPENCUDA__
#pragma omp scan exclusive(running)
#endif
    for (int twice = 0; twice < 2; ++twice)
      ++running;
  }
}

void split(int n, bool offloads) {
  int out[most];
  running = 1000;
#pragma omp target parallel num_threads(3) map(always, tofrom : out, running) if (target : offloads)
  orphaned(n, out);
  CHECK_EQ(running, 1000 + 2 * n);
  for (int i = 0; i < n; ++i)
    CHECK_EQ(out[i], 1000 + 2 * i);
}

template <typename T> void combined(int n, bool offloads) {
  T sums[most], highs[most], sum = 7, high = 3;
  int last = -1, step = 2;
#pragma omp target map(sums, highs, sum, high, last) if (offloads)
#pragma omp parallel for simd reduction(inscan, + : sum) reduction(inscan, max : high)             \
    firstprivate(step) lastprivate(last)
  for (int i = 0; i < n; ++i) {
    // Each iteration has a copy of its own, so these add to what came before.
    sum = step;
    high = i % 10;
#pragma omp scan inclusive(sum, high)
    sums[i] = sum;
    highs[i] = high;
    last = i;
  }
  CHECK(sum == 7 + 2 * n && last == n - 1);
  for (int i = 0; i < n; ++i)
    CHECK(sums[i] == 9 + 2 * i && highs[i] == (i < 3 ? 3 : i < 9 ? i : 9));
}

/// Combining is not commutative.
struct Digits {
  long value = 0, scale = 1;
};
#pragma omp declare reduction(                                                                     \
        append:Digits : omp_out = {omp_out.value * omp_in.scale + omp_in.value,                    \
                                       omp_out.scale * omp_in.scale})

struct Members {
  Digits digits = {9, 10};
  int counts[2] = {10, 20};
  long seen[6];

  void scan() {
#pragma omp parallel for reduction(inscan, append : digits) reduction(inscan, + : counts)
    for (int i = 0; i < 6; ++i) {
      digits = {i, 10};
      ++counts[i / 3];
#pragma omp scan inclusive(digits, counts)
      seen[i] = digits.value * 100 + counts[1];
    }
  }
};

template <int first> void plainSimd() {
  int out[most], sum = first;
#pragma omp target map(out, sum)
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp simd reduction(inscan, + : sum)
#endif
  for (int i = 0; i < most; ++i) {
    out[i] = sum;
#ifdef __OPENCUDA__
#pragma omp scan exclusive(sum)
#endif
    sum += 1;
  }
  CHECK(out[0] == 5 && out[most - 1] == 4 + most && sum == 5 + most);
}

int main() {
  requireDevice();
  for (int offloads = 0; offloads < 2; ++offloads) {
    for (int n = 0; n <= most; n = n * 14 + 1) {
      split(n, offloads);
      combined<int>(n, offloads);
      combined<double>(n, offloads);
    }
    Members members;
#pragma omp target map(members) if (offloads)
    members.scan();
    CHECK(members.seen[0] == 9020 && members.seen[5] == 901234523);
    CHECK(members.digits.value == 9012345 && members.counts[0] == 13);
  }
  plainSimd<5>();
}
