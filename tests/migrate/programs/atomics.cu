// Many threads update one record with every kind of atomic, in ways that no order can change.
#include <limits.h>
#include <stdio.h>

typedef struct {
  int sum, difference, smallest, largest, exchanged;
  unsigned int up, down, allBits, anyBits, parity;
  float floatSum, floatMax;
  double doubleSum;
  unsigned long long wideSum, wideMax;
  unsigned long long displaced; // the sum of all that atomicExch gave back
} Record;

// There is no atomicMax for floats, so try until nobody has come between.
__device__ float atomicMaxFloat(float *address, float value) {
  int *bits = (int *)address;
  int old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

__host__ __device__ static int valueOf(int i) { return (i * 37) % 501 - 200; }

__global__ void update(Record *r) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  int v = valueOf(i);

  atomicAdd(&r->sum, v);
  atomicSub(&r->difference, 3);
  atomicMin(&r->smallest, v);
  atomicMax(&r->largest, v);
  atomicAdd(&r->displaced, (unsigned long long)atomicExch(&r->exchanged, i));

  atomicInc(&r->up, 16); // both wrap around
  atomicDec(&r->down, 99);
  atomicAnd(&r->allBits, ~(1u << (i % 20)));
  atomicOr(&r->anyBits, 1u << (i % 12));
  atomicXor(&r->parity, (unsigned)v);

  atomicAdd(&r->floatSum, 0.5f);
  atomicMaxFloat(&r->floatMax, v * 0.25f);
  atomicAdd(&r->doubleSum, v / 8.0);
  atomicAdd(&r->wideSum, 1ULL << 33);
  atomicMax(&r->wideMax, (unsigned long long)i << 32);
}

static int failures = 0;

static void expect(const char *what, double got, double wanted) {
  printf("%-10s %.2f%s\n", what, got, got == wanted ? "" : " (wrong)");
  failures += got != wanted;
}

int main() {
  const int blocks = 4, threads = 96, n = blocks * threads;
  Record r = {};
  r.smallest = INT_MAX;
  r.largest = INT_MIN;
  r.allBits = ~0u;

  Record *d_r;
  cudaMalloc((void **)&d_r, sizeof(Record));
  cudaMemcpy(d_r, &r, sizeof(Record), cudaMemcpyHostToDevice);
  update<<<blocks, threads>>>(d_r);
  cudaMemcpy(&r, d_r, sizeof(Record), cudaMemcpyDeviceToHost);
  cudaFree(d_r);

  int sum = 0, smallest = INT_MAX, largest = INT_MIN;
  unsigned parity = 0;
  for (int i = 0; i < n; i++) {
    int v = valueOf(i);
    sum += v;
    parity ^= v;
    smallest = min(smallest, v);
    largest = max(largest, v);
  }

  expect("add", r.sum, sum);
  expect("sub", r.difference, -3 * n);
  expect("min", r.smallest, smallest);
  expect("max", r.largest, largest);
  expect("exch", r.displaced + r.exchanged, n * (n - 1) / 2.0);
  expect("inc", r.up, n % 17);
  expect("dec", r.down, 100 - n % 100);
  expect("and", r.allBits, ~0u << 20);
  expect("or", r.anyBits, 0xfff);
  expect("xor", r.parity, parity);
  expect("float add", r.floatSum, n * 0.5);
  expect("float max", r.floatMax, largest * 0.25);
  expect("double add", r.doubleSum, sum / 8.0);
  expect("wide add", r.wideSum, n * 8589934592.0);
  expect("wide max", r.wideMax, (n - 1) * 4294967296.0);
  return failures;
}
