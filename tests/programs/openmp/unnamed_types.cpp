// Each instance of a template runs its own kernel, though its argument is a type without a name.
// flags: -O2
// flags: -O0 -g
#include "on_device.h"

template <typename F> int run(F f) {
  int result = 0;
#pragma omp target map(from : result) firstprivate(f)
  result = f();
  return result;
}

template <typename T> int sizeOnDevice(const T &) {
  int result = 0;
#pragma omp target map(from : result)
  result = sizeof(T);
  return result;
}

static auto three = [] { return 3; };
static auto four = [] { return 4; };
static struct {
  char bytes[5];
} five;
static struct {
  char bytes[6];
} six;

static void lambdas() {
#ifdef __NVPTX__
  [[maybe_unused]] auto hidden = [] { return 0; };
#endif
  auto one = [] { return 1; };
  auto two = [] { return 2; };
  int sum = 0;
#pragma omp target map(from : sum)
  sum = two() + four() + [] { return 10; }();
  CHECK_EQ(sum, 16);
  CHECK_EQ(run(one), 1);
  CHECK_EQ(run(two), 2);
  CHECK_EQ(run(three), 3);
  CHECK_EQ(run(four), 4);
  CHECK_EQ(run([] { return 5; }) * run([] { return 7; }), 35);
#pragma omp parallel num_threads(2)
  CHECK_EQ(run([] { return 8; }), 8);
  auto generic = [](auto value) { return run([value] { return int(value); }); };
  CHECK_EQ(generic(char(1)), 1);
  CHECK_EQ(generic(8.5), 8);
}

static void structures() {
  struct {
    char bytes[1];
  } one = {};
  struct {
    char bytes[2];
  } two = {};
  enum : short { narrow };
  enum : long { wide };
  int sum = 0;
#pragma omp target map(from : sum)
  sum = [](auto... values) { return (sizeof values + ...); }(two, wide, decltype(six)());
  CHECK_EQ(sum, 16);
  CHECK_EQ(sizeOnDevice(one), 1);
  CHECK_EQ(sizeOnDevice(two), 2);
  CHECK_EQ(sizeOnDevice(narrow), 2);
  CHECK_EQ(sizeOnDevice(wide), 8);
  CHECK_EQ(sizeOnDevice(five), 5);
  CHECK_EQ(sizeOnDevice(six), 6);
}

static void namesakes() {
  {
    struct Local {
      char bytes[3];
    };
    CHECK_EQ(sizeOnDevice(Local()), 3);
  }
  {
    struct Local {
      char bytes[7];
    };
    int size = 0;
#pragma omp target map(from : size)
    size = [](auto value) { return sizeof value; }(Local());
    CHECK_EQ(sizeOnDevice(Local()), size);
  }
}

int main() {
  requireDevice();
  lambdas();
  structures();
  namesakes();
}
