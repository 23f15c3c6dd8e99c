// A target region in a member function reaches all of its object, and mapped data through the
// members that are pointers.
// flags: -O2
// flags: -O0
#include "on_device.h"

constexpr int n = 100;

struct Counter {
  int last = 0, other = 7;
  unsigned flag : 3;

  int get() const { return other; }
  void set(int value) { other = value; }
  static void increment(Counter &counter) { ++counter.other; }

  void callsBesideClauses() {
    int seen[n];
#pragma omp target parallel for lastprivate(last) map(from : seen)
    for (int i = 0; i < n; ++i)
      last = seen[i] = get() + i;
    CHECK(seen[0] == 7 && last == 6 + n);
#pragma omp target parallel for linear(last)
    for (int i = 0; i < n; ++i) {
      ++last;
      if (i == 0)
        set(8);
    }
    CHECK(other == 8 && last == 6 + 2 * n);
#pragma omp target teams distribute parallel for reduction(+ : last)
    for (int i = 0; i < n; ++i)
      last += get();
    CHECK_EQ(last, 6 + 10 * n);
  }

  void callsWithNoClause() {
#pragma omp target
    set(last = 1);
    CHECK(last == 1 && other == 1);
#pragma omp target nowait
    {
      last = 2;
      increment(*this);
    }
#pragma omp taskwait
    CHECK(last == 2 && other == 2);
#pragma omp target
    flag = last;
    CHECK_EQ(+flag, 2);
// clang-tidy is Clang without our mends, which crashes on this region.
#ifndef __clang_analyzer__
#pragma omp target
    (*this).last = (*this).get() + 4;
    CHECK_EQ(last, 6);
#endif
    const auto change = [this] { other = 5; };
#pragma omp target
    {
      last = 3;
      change();
    }
    CHECK(last == 3 && other == 5);
  }

  void membersKeepTheirClauses() {
    last = 4;
#pragma omp target map(to : last)
    last = 5;
    CHECK_EQ(last, 4);
    int seen = 0;
#pragma omp target data map(to : other)
#pragma omp target map(from : seen)
    seen = other + get();
    CHECK_EQ(seen, 2 * other);
  }
};

template <typename T> struct Storage {
  T *values = nullptr;
};

template <typename T> struct Field : Counter, Storage<T> {
  T *&alias;
  void *raw = nullptr;
  T *onDevice = nullptr, *end = nullptr;

  explicit Field(T *&data) : Counter(), alias(data), raw(data) { this->values = data; }

  void add() {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; ++i)
      this->values[i] += other;
#pragma omp target parallel for
    for (int i = 0; i < n; ++i)
      alias[i] += get();
    [this] {
#pragma omp target
      static_cast<T *>(raw)[0] = 1;
    }();
  }

  void otherPointersKeepTheirValues() {
    const int device = omp_get_default_device();
    onDevice = static_cast<T *>(omp_target_alloc(sizeof(T), device));
    end = alias;
    T seen = 0;
#pragma omp target
    {
      *onDevice = 3;
      end = nullptr;
    }
#pragma omp target map(from : seen)
    seen = end ? 0 : *onDevice;
    CHECK(seen == 3 && !end);
    omp_target_free(onDevice, device);
  }
};

template <typename T> void pointerMembers() {
  T values[n] = {}, *data = values;
  Field<T> field(data);
#pragma omp target data map(values)
  {
    field.add();
    field.otherPointersKeepTheirValues();
  }
  CHECK(values[0] == 1 && values[n - 1] == 14);
  CHECK(field.values == values && field.raw == values && data == values);
}

struct Shifted {
  int *values;
  void fill() const {
#pragma omp target enter data map(alloc : values[10 : 20])
#pragma omp target parallel for
    for (int i = 10; i < 30; ++i)
      values[i] = i;
#pragma omp target exit data map(from : values[10 : 20])
  }
};

int main() {
  requireDevice();
  Counter counter{};
  counter.callsBesideClauses();
  counter.callsWithNoClause();
  counter.membersKeepTheirClauses();
  pointerMembers<int>();
  pointerMembers<double>();
  int values[n] = {};
  Shifted{values}.fill();
  CHECK(values[10] == 10 && values[29] == 29);
}
