// Inline PTX may name registers with one %, as nvcc allows, or with two.
#include "mirror.h"

#define READ(target, name) asm("mov.u32 %0, %" #name ";" : "=r"(target))

template <int Step> __device__ unsigned lanePlus() {
  unsigned value;
  asm("{ .reg .u32 %sum; add.u32 %sum, %1, 0; mov.u32 %0, %laneid; add.u32 %0, %0, %%sum; }"
      : "=r"(value)
      : "n"(Step));
  return value;
}

struct Block {
  __device__ static unsigned size() {
    unsigned value;
    READ(value, ntid.x);
    return value;
  }
};

__global__ void readRegisters(unsigned *out) {
  unsigned thread;
  [&] { asm("mov.u32 %0, %tid.x;" : "=r"(thread)); }();
  // With no operands there is nothing to escape.
  asm volatile("{ .reg .u32 %unused; mov.u32 %unused, %laneid; }");
  out[thread] = lanePlus<100>() + 1000 * Block::size();
}

__device__ unsigned load(const unsigned *from) {
  unsigned value;
  asm("ld.global.u32 %0, [%1];" : "=r"(value) : "l"(from));
  return value;
}

/// None of the assembly is volatile.
__global__ void accessMemory(unsigned *cells) {
  unsigned unused;
  cells[0] = 5;
  cells[1] = load(cells);
  asm("atom.add.u32 %0, [%1], 2;" : "=r"(unused) : "l"(cells));
  cells[2] = load(cells);
}

int main() {
  Mirror<unsigned> cells(3);
  accessMemory<<<1, 1>>>(cells.device());
  cells.download();
  CHECK(cells[1] == 5 && cells[2] == 7);

  constexpr unsigned threads = 40;
  Mirror<unsigned> out(threads);
  readRegisters<<<1, threads>>>(out.device());
  out.download();
  for (unsigned i = 0; i < threads; ++i)
    CHECK_EQ(out[i], i % 32 + 100 + 1000 * threads);
}
