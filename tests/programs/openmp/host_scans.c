// On the host, all threads of the team take part in a scan of numbers.
// flags: -O0
// flags: -O2
#include "check.h"

#include <omp.h>

enum { most = 300000 };
static long sums[most];
static int threads[most], visits[most];

static void inclusive(unsigned n) {
  long sum = 7;
  _Bool anyLate = 0;
  _Complex double wave = 1;
  unsigned i = 0;
  int team = 1;
#pragma omp parallel for num_threads(3) reduction(inscan, + : sum, wave)                           \
    reduction(inscan, || : anyLate) lastprivate(i, team)
  for (i = 0; i < n; ++i) {
    sum += i;
    wave += 2;
    anyLate = anyLate || i == 70;
    ++visits[i];
#pragma omp scan inclusive(sum, wave, anyLate)
    sums[i] = sum + anyLate + (long)wave;
    threads[i] = omp_get_thread_num();
    team = omp_get_num_threads();
  }
  int took = 0;
  for (long k = 0; k < n; ++k) {
    CHECK_EQ(sums[k], 7 + k * (k + 1) / 2 + (k >= 70) + 3 + 2 * k);
    CHECK_EQ(visits[k]--, 1);
    took |= 1 << threads[k];
  }
  CHECK_EQ(sum, 7 + (long)n * (n - 1L) / 2);
  CHECK_EQ(i, n);
  CHECK(n < 3 || took == (1 << team) - 1);
}

static void exclusiveAndDownwards(int n, long *count) {
  long seen = *count;
#pragma omp parallel num_threads(3)
#pragma omp for simd reduction(inscan, + : seen)
  for (long *place = sums + n; place > sums; place -= 2) {
    place[-1] = seen;
#pragma omp scan exclusive(seen)
    ++seen;
  }
  for (int k = 0; 2 * k < n; ++k)
    CHECK_EQ(sums[n - 1 - 2 * k], *count + k);
  CHECK_EQ(seen, *count + (n + 1) / 2);
}

int main(void) {
  const int lengths[] = {0, 1, 64, 65, 66, 1000, most};
  long first = 5;
  for (int i = 0; i < 7; ++i) {
    inclusive(lengths[i]);
    exclusiveAndDownwards(lengths[i] & ~1, &first);
  }
}
