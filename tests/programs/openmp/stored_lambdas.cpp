// A mutable lambda keeps what a region does to it, and one in an object reaches its captures.
// flags: -O2 -Wno-openmp-mapping
#include "on_device.h"

#include <tuple>

static void mutableLambdas() {
  int result = 0, calls = 0, values[2] = {}, *pointer = values;
  auto next = [count = 4, pointer, &calls]() mutable { return pointer[calls++ % 2] = ++count; };
#pragma omp target map(from : result) map(pointer[ : 2])
  result = next();
  CHECK(result == 5 && next() == 6 && calls == 2 && values[0] == 5 && values[1] == 6);
#pragma omp target map(next, values)
  next();
  CHECK(next() == 8 && calls == 4 && values[0] == 7 && values[1] == 8);

  auto count = [total = 0](auto amount) mutable {
    return __atomic_add_fetch(&total, amount, __ATOMIC_RELAXED);
  };
#pragma omp target teams distribute parallel for nowait
  for (int i = 0; i < 100; ++i)
    count(1);
#pragma omp taskwait
#pragma omp target firstprivate(count)
  count(1);
#pragma omp target defaultmap(firstprivate : aggregate)
  count(1);
  CHECK_EQ(count(0), 100);
}

template <typename Function> struct Kernel {
  int size;
  Function function;
  void run() const {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < size; ++i)
      function(i);
  }
};

template <typename Function> struct Derived : Function {};

static void lambdasInObjects() {
  int values[8] = {}, *pointer = values, amount = 1;
  const auto add = [pointer, &amount](int i) { pointer[i] += amount; };
  Kernel<decltype(add)> kernel = {8, add};
  const Derived<decltype(add)> derived = {add};
  const std::tuple both(2, add);
#pragma omp target data map(values)
  {
    kernel.run();
#pragma omp target
    kernel.function(0);
#pragma omp target firstprivate(kernel)
    kernel.function(1);
#pragma omp target
    {
      derived(2);
      std::get<1>(both)(3);
    }
  }
  amount = 10;
  kernel.function(7);
  for (int i = 0; i < 7; ++i)
    CHECK_EQ(values[i], i < 4 ? 2 : 1);
  CHECK_EQ(values[7], 11);
}

int main() {
  requireDevice();
  mutableLambdas();
  lambdasInObjects();
}
