// Reductions of every operator and width, in teams of any size and number.
#include "on_device.h"

enum { n = 3000 };

static void everyOperator(void) {
  long sum = 5;
  double product = 3;
  unsigned char all = 0xff;
  short any = 0;
  unsigned parity = 0;
  _Bool each = 1, some = 0;
  float low = 1e9f;
  signed char high = -128;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(* : product)         \
    reduction(& : all) reduction(| : any) reduction(^ : parity) reduction(&& : each)               \
    reduction(|| : some) reduction(min : low) reduction(max : high)
  for (int i = 1; i <= n; ++i) {
    sum += i;
    product *= i % 300 == 0 ? 2 : 1;
    all &= i == 77 ? 0x0f : 0x3f;
    any |= 1 << i % 11;
    parity ^= i;
    each = each && i > 0;
    some = some || i == n;
    low = i + 0.5f < low ? i + 0.5f : low;
    high = i % 100 - 110 > high ? i % 100 - 110 : high;
  }
  CHECK_EQ(sum, 5 + n * (n + 1) / 2);
  CHECK_EQ(product, 3 << 10);
  CHECK_EQ(all, 0x0f);
  CHECK_EQ(any, 0x7ff);
  CHECK_EQ(parity, n); // The xor of 1 to a multiple of four.
  CHECK(each && some);
  CHECK(low == 1.5f);
  CHECK_EQ(high, -11);
}

static void anyShape(int teams, int limit, int threads) {
  double sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(limit)              \
    num_threads(threads) reduction(+ : sum)
  for (int i = 1; i <= n; ++i)
    sum += i;
  CHECK_EQ(sum, n * (n + 1) / 2);
}

static void splitLevels(int teams, int threads) {
  long sum = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(100) reduction(+ : sum)
  for (int i = 0; i < teams; ++i) {
    int row = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : row)
    for (int j = 1; j <= 100; ++j)
      row += j;
    sum += row;
  }
  CHECK_EQ(sum, 5050L * teams);
}

static void arraysAndSections(void) {
  int whole[5] = {0};
  long storage[12] = {0};
  long *part = storage;
#pragma omp target teams distribute parallel for reduction(+ : whole, part[2 : 6]) map(part[2 : 6])
  for (int i = 0; i < n; ++i) {
    ++whole[i % 5];
    part[2 + i % 6] += 2;
  }
  for (int i = 0; i < 12; ++i) {
    CHECK_EQ(whole[i % 5], n / 5);
    CHECK_EQ(storage[i], i >= 2 && i < 8 ? n / 3 : 0);
  }
}

int main(void) {
  requireDevice();
  everyOperator();
  anyShape(1, 1, 1);
  anyShape(2, 33, 33);
  anyShape(5, 128, 7);
  anyShape(70, 50, 49);
  anyShape(2, 1024, 1000);
  anyShape(2500, 3, 3);
  splitLevels(3, 100);
  splitLevels(40, 65);
  arraysAndSections();
}
