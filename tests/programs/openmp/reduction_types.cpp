// Reductions of any size and alignment, and of objects that cannot be copied bit by bit.
// flags: -O0 -Wno-openmp-mapping
// flags: -O2 -Wno-openmp-mapping
#include "on_device.h"

constexpr int n = 900;

template <typename T, int length> void array() {
  T votes[length] = {};
  char before = 0, after = 0;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(70)                     \
    reduction(| : before) reduction(+ : votes) reduction(max : after)
  for (int i = 0; i < 90 * length; ++i) {
    votes[i / 90] += 1;
    before |= 1 << i % 3;
    after = i % 50 > after ? i % 50 : after;
  }
  for (T count : votes)
    CHECK_EQ(count, 90);
  CHECK(before == 7 && after == 49);
}

struct Colour {
  unsigned char red = 0, green = 0, blue = 0;
};
#pragma omp declare reduction(                                                                     \
        mix:Colour : omp_out = {(unsigned char)(omp_out.red | omp_in.red),                         \
                                    (unsigned char)(omp_out.green | omp_in.green),                 \
                                    (unsigned char)(omp_out.blue | omp_in.blue)})

struct alignas(32) Line {
  long sum = 0;
};
#pragma omp declare reduction(+ : Line : omp_out.sum += omp_in.sum)

struct Label {
  int label = 0;
};
struct Labelled : Label, Line {};

void structures() {
  Colour colour = {};
  Line line = {5};
  Labelled derived = {{7}, {1}};
#pragma omp target teams distribute parallel for num_teams(2) reduction(mix : colour)              \
    reduction(+ : line, derived)
  for (int i = 0; i < n; ++i) {
    colour.red |= i == 1;
    colour.blue |= i == n - 1 ? 8 : 0;
    line.sum += i;
    derived.sum += 2;
  }
  CHECK(colour.red == 1 && colour.green == 0 && colour.blue == 8);
  CHECK_EQ(line.sum, 5 + n * (n - 1) / 2);
  CHECK(derived.label == 7 && derived.sum == 1 + 2 * n);
}

/// Its value is on the heap, and it knows its own address.
struct Owner {
  long *value = new long(0);
  Owner *self = this;
  Owner() = default;
  Owner(const Owner &) = delete;
  ~Owner() { delete value; }
  void take(const Owner &other) const { *self->value += *other.self->value; }
};
#pragma omp declare reduction(+ : Owner : omp_out.take(omp_in))

struct Total {
  long value = 0;
  bool isAlive = true;
  ~Total() { *(volatile bool *)&isAlive = false; }
};
#pragma omp declare reduction(+ : Total : omp_out.value += omp_in.isAlive ? omp_in.value : 0)

void objects() {
  long result = 0;
#pragma omp target map(result) thread_limit(40)
  {
    Owner owner;
#pragma omp parallel for reduction(+ : owner)
    for (int i = 0; i < n; ++i)
      *owner.value += i;
    result = *owner.value;
  }
  CHECK_EQ(result, n * (n - 1) / 2);

  Total totals[2];
  int plain = 0;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(40)                     \
    reduction(+ : totals, plain)
  for (int i = 0; i < n; ++i)
    ++totals[i % 2].value, ++plain;
  CHECK(totals[0].value == n / 2 && totals[1].value == n / 2 && plain == n);
}

#pragma omp declare target
_Complex float onDevice;
#pragma omp end declare target

void global() {
#pragma omp target teams distribute parallel for reduction(+ : onDevice)                           \
    map(always, tofrom : onDevice)
  for (int i = 0; i < n; ++i) {
    __real__ onDevice += 1;
    __imag__ onDevice += 2;
  }
  CHECK(__real__ onDevice == n && __imag__ onDevice == 2 * n);
}

template <typename T> void orphaned(T &sum) {
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp for reduction(+ : sum)
#endif
  for (int i = 0; i < n; ++i)
    sum += i;
}

void reference() {
  int sum = 1;
#pragma omp target parallel map(sum)
  orphaned(sum);
  CHECK_EQ(sum, 1 + n * (n - 1) / 2);
}

void infinities() {
  float high = -__builtin_inff();
  double low[2] = {__builtin_inf(), __builtin_inf()};
#pragma omp target teams distribute parallel for reduction(max : high) reduction(min : low)
  for (int i = 0; i < n; ++i)
    low[0] = i < low[0] ? i : low[0];
  CHECK(high == -__builtin_inff() && low[0] == 0 && low[1] == __builtin_inf());
}

int main() {
  requireDevice();
  array<char, 7>();
  array<short, 3>();
  array<float, 3>();
  array<_Float16, 1>();
  structures();
  objects();
  global();
  reference();
  infinities();
}
