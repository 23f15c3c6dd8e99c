// Code whose behaviour C++ leaves undefined still runs, as it does under nvcc.
// It reads an unset variable on purpose.
// checks: memory,race,sync
// flags: -w -O2
// flags: -w -G
#include "kernel_check.h"

#include <cuda_fp16.h>

__host__ __device__ __noinline__ int overwrite(int *word, float *same) {
  *word = 1;
  *same = 2;
  return *word;
}

__global__ void punning(int *word) {
  CHECK_ON_DEVICE(overwrite(word, (float *)hidden(word)) == 0x40000000);
  __align__(4) __half row[8];
  float total = 0;
  for (int r = 0; r < hidden(8); ++r) {
    for (int w = 0; w < 4; ++w)
      reinterpret_cast<unsigned *>(row)[w] = word[1] + 0x3c003c00;
    total += __half2float(row[r & 7]);
  }
  CHECK_ON_DEVICE(total == 8);
}

__host__ __device__ __noinline__ int stepBack(int *cell, size_t offset) {
  cell[-1] = 1;
  cell[offset] = 2;
  return cell[-1];
}

__global__ void addresses(int *cells, size_t back) {
  CHECK_ON_DEVICE(stepBack(cells + 1, back) == 2);
  extern __shared__ char dynamic[];
  __shared__ char odd[3];
  char first[3], local[32];
  CHECK_ON_DEVICE(hidden(odd) != hidden(first));
  CHECK_ON_DEVICE(hidden((size_t)dynamic) % 16 == 0 && hidden((size_t)local) % 16 == 0);
}

struct Guard {
  __device__ ~Guard() {}
};

__host__ __device__ int mark(int *cell) { *cell = 5; }
__device__ Guard markGuarded(int *cell) { *cell = 6; }

__global__ void missingReturns(int *cells) {
  mark(cells);
  markGuarded(cells + 1);
  [=]() -> float { cells[2] = 7; }();
  cells[3] = 8;
}

struct Node {
  int value;
  __device__ int valueOr(int other) const { return this ? value : other; }
};

__device__ int isGiven(const int &value) { return &value != nullptr; }

__global__ void nulls(Node *none, int count) {
  CHECK_ON_DEVICE(none->valueOr(3) == 3);
  CHECK_ON_DEVICE(!isGiven(none->value));
  int *tooMany = new int[count];
  CHECK_ON_DEVICE(hidden(tooMany) == nullptr && tooMany == nullptr);
  CHECK_ON_DEVICE(malloc(count * sizeof(int)) == nullptr);
}

/// The range is empty, and nothing reads the mean of an empty range.
__global__ void emptyMean(const int *values, int begin, int end, int *results) {
  int sum = 0, count = 0;
  for (int i = begin; i != end; i = values[i], ++count)
    sum += i;
  results[0] = sum / count;
  results[1] = count + 10;
  results[2] = begin % (end - begin);
  CHECK_ON_DEVICE(end - begin == 0);
}

__device__ int changes(int value, int last) {
  if (value != last)
    return hidden(0);
  return hidden(1) - 1;
}

__global__ void unsetVariables(int *result) {
  int last;
  *result = changes(*result, last) + 9;
}

enum Side { Left, Right };

__global__ void oddBytes(const bool *flags, const Side *side) {
  CHECK_ON_DEVICE(flags[0] && (flags[1] ? 1 : 2) == 1 && !!flags[0]);
  CHECK_ON_DEVICE(*side > Right);
}

int main() {
  Mirror<int> words(2), cells(4), mean(3), result(1);
  punning<<<1, 1>>>(words.device());
  addresses<<<1, 1, 16>>>(words.device(), -1);
  missingReturns<<<1, 1>>>(cells.device());
  nulls<<<1, 1>>>(nullptr, 1 << 26);
  emptyMean<<<1, 1>>>(nullptr, 3, 3, mean.device());
  unsetVariables<<<1, 1>>>(result.device());
  cells.download(), mean.download(), result.download();
  for (int i = 0; i < 4; ++i)
    CHECK_EQ(cells[i], 5 + i);
  CHECK_EQ(mean[1], 10);
  CHECK_EQ(result[0], 9);

  Mirror<unsigned char> bytes(4);
  bytes[0] = 2, bytes[1] = 0xfe;
  bytes.upload();
  oddBytes<<<1, 1>>>((bool *)bytes.device(), (Side *)bytes.device());
  checkDevice();

  int word = 0, *volatile same = &word;
  CHECK_EQ(overwrite(&word, (float *)same), 0x40000000);
  int pair[2];
  const volatile size_t back = -1;
  CHECK_EQ(stepBack(pair + 1, back), 2);
  mark(&word);
  CHECK_EQ(word, 5);
}
