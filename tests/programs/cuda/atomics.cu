// Every atomic function, on global and on shared memory, and a fence between blocks.
#include "mirror.h"

constexpr int blocks = 6, threads = 80, total = blocks * threads;

struct Cells {
  int add, subtract, minimum, maximum, compareAndSwap, exchange, exchangedSum;
  unsigned increment, decrement, bitAnd, bitOr, bitXor;
  unsigned long long wide;
  long long wideMinimum;
  float single;
  double precise;
};

__global__ void update(Cells *cells) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&cells->add, id);
  atomicSub(&cells->subtract, 2);
  atomicMin(&cells->minimum, 100 - id);
  atomicMax(&cells->maximum, id - 100);
  atomicAdd(&cells->exchangedSum, atomicExch(&cells->exchange, id));
  atomicInc(&cells->increment, 16);
  atomicDec(&cells->decrement, 16);
  atomicAnd(&cells->bitAnd, ~(1u << id % 20));
  atomicOr(&cells->bitOr, 1u << id % 20);
  atomicXor(&cells->bitXor, id * 2654435761u);
  atomicAdd(&cells->wide, 1ull << 33);
  atomicMin(&cells->wideMinimum, id * -(1ll << 33));
  atomicAdd(&cells->single, 0.5f);
  atomicAdd(&cells->precise, 0.25 * id);
  for (int guess = 0, seen; (seen = atomicCAS(&cells->compareAndSwap, guess, guess + 3)) != guess;)
    guess = seen;
}

__global__ void histogram(unsigned *bins) {
  __shared__ unsigned local[16];
  if (threadIdx.x < 16)
    local[threadIdx.x] = 0;
  __syncthreads();
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&local[id * id % 16], 1);
  __syncthreads();
  if (threadIdx.x < 16)
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void lastBlockSums(volatile int *partial, unsigned *finished) {
  partial[blockIdx.x] = blockIdx.x + 1;
  __threadfence();
  if (atomicAdd(finished, 1) == gridDim.x - 1)
    for (int block = 0; block < blocks; ++block)
      partial[blocks] = partial[blocks] + partial[block];
}

static void globalAtomicsLoseNoUpdate() {
  Mirror<Cells> mirror(1);
  Cells &cells = mirror[0];
  cells.bitAnd = ~0u;
  update<<<blocks, threads>>>(mirror.upload());
  mirror.download();

  constexpr int sum = total * (total - 1) / 2;
  unsigned bitXor = 0;
  for (int id = 0; id < total; ++id)
    bitXor ^= id * 2654435761u;
  CHECK_EQ(cells.add, sum);
  CHECK_EQ(cells.subtract, -2 * total);
  CHECK_EQ(cells.minimum, 101 - total);
  CHECK_EQ(cells.maximum, total - 101);
  CHECK_EQ(cells.compareAndSwap, 3 * total);
  CHECK_EQ(cells.exchange + cells.exchangedSum, sum);
  CHECK_EQ(cells.increment, total % 17);
  CHECK_EQ(cells.decrement, 17 - total % 17);
  CHECK_EQ(cells.bitAnd, 0xfff00000u);
  CHECK_EQ(cells.bitOr, 0x000fffffu);
  CHECK_EQ(cells.bitXor, bitXor);
  CHECK_EQ(cells.wide, total * (1ll << 33));
  CHECK_EQ(cells.wideMinimum, (1 - total) * (1ll << 33));
  CHECK_NEAR(cells.single, 0.5 * total, 0);
  CHECK_NEAR(cells.precise, 0.25 * sum, 0);
}

static void sharedAtomicsCount() {
  Mirror<unsigned> bins(16);
  histogram<<<blocks, threads>>>(bins.device());
  bins.download();
  unsigned expected[16] = {};
  for (int id = 0; id < total; ++id)
    ++expected[id * id % 16];
  for (int bin = 0; bin < 16; ++bin)
    CHECK_EQ(bins[bin], expected[bin]);
}

static void aFencePublishesToOtherBlocks() {
  Mirror<int> partial(blocks + 1);
  Mirror<unsigned> finished(1);
  lastBlockSums<<<blocks, 1>>>(partial.device(), finished.device());
  partial.download();
  CHECK_EQ(partial[blocks], blocks * (blocks + 1) / 2);
}

int main() {
  globalAtomicsLoseNoUpdate();
  sharedAtomicsCount();
  aFencePublishesToOtherBlocks();
}
