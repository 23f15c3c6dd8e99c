// In device code nvcc does without some uses of `typename`, and some commas of inline PTX.
#include "mirror.h"

#ifndef __clang_analyzer__
struct Types {
  using Item = short;
  struct Pair {
    __device__ Pair(int a, int b) : sum(a + b) {}
    int sum;
  };
  template <class T> struct Wrapped {
    using Type = T;
  };
  template <class T> __device__ static int sizeOf() { return sizeof(T); }
};
struct Values {
  static constexpr int Item = 40;
};

struct Pool {
  template <class T, int Count> __device__ int bytes() { return sizeof(T) * Count; }
};
template <class T> __device__ int measure() { return sizeof(T); }
template <int Value> __device__ int measure() { return Value; }

template <class T> __device__ int measureItem() { return measure<T::Item>(); }

/// A substitution must still fail where the name is a type.
template <class T> __device__ auto itemOrNone(int) -> decltype(T::Item + 0) { return T::Item; }
template <class T> __device__ int itemOrNone(long) { return -1; }

template <class T, class P> __device__ void useTypes(int *out, P dependent) {
  Pool pool;
  out[0] = pool.bytes<T::Item, 3>();
  out[1] = dependent.template bytes<T::Pair, 3>();
  out[2] = T::template sizeOf<T::Item>();
  out[3] = sizeof(T::Pair);
  out[4] = T::Item(0x10005);
  out[5] = T::Pair(3, 4).sum;
  out[6] = sizeof(typename T::template Wrapped<T::Item>::Type);
}

__global__ void compute(int *out) {
  useTypes<Types>(out, Pool());
  out[7] = measureItem<Types>();
  out[8] = measureItem<Values>();
  out[9] = itemOrNone<Types>(0);
  // clang-format off
  asm("sub.s32 %0, %2, %3; mov.s32 %1, 8;" : "=r"(out[10]) "=r"(out[11]) : "r"((out[8])) "n"(1));
  // clang-format on
}

int main() {
  constexpr int expected[] = {6, 12, 2, 4, 5, 7, 2, 2, 40, -1, 39, 8};
  Mirror<int> out(12);
  compute<<<1, 1>>>(out.device());
  out.download();
  for (int i = 0; i < 12; ++i)
    CHECK_EQ(out[i], expected[i]);
}
#endif
