#include "shared.cuh"

static __global__ void mark(int *value) { *value += 20000 + offset; }

void fromTheOther(int *value) {
  const int hundred = 100;
  cudaMemcpyToSymbol(offset, &hundred, sizeof hundred);
  add<<<1, 1>>>(value, 198);
  addFixed<2><<<1, 1>>>(value);
  addFixed<0><<<1, 1>>>(value);
  mark<<<1, 1>>>(value);
  negate<<<1, 1>>>(value);
}
