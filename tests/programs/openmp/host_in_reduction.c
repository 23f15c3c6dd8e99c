// Target regions take part in a task reduction, over each kind of item.
// flags: -O0
// flags: -O2
#include "check.h"

static void reduce(int *pointer, int length) {
  int scalar = 1, array[3] = {2, 3, 4};
#pragma omp target data map(alloc : scalar)
#pragma omp taskgroup task_reduction(+ : scalar, pointer[0 : length], array[1 : length])
  {
#pragma omp task if (0) in_reduction(+ : scalar, pointer[0 : length])
    scalar += 10, pointer[1] += 20;
#pragma omp target in_reduction(+ : scalar, pointer[0 : length], array[1 : length])
    scalar += 100, pointer[1] += 200, array[2] += 300;
  }
  CHECK_EQ(scalar, 111);
  CHECK_EQ(array[0], 2);
  CHECK_EQ(array[2], 304);
}

static void reduceAtOnce(int threads) {
  int sum = 0;
#pragma omp parallel num_threads(threads)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
  for (int i = 0; i < 16; ++i) {
#pragma omp target nowait in_reduction(+ : sum) if (i % 4)
    sum += 1;
#pragma omp task shared(sum)
#pragma omp target in_reduction(+ : sum)
    sum += 100;
#pragma omp task in_reduction(+ : sum)
    sum += 10000;
  }
  CHECK_EQ(sum, 16 * 10101);
}

int main(void) {
  reduceAtOnce(1);
  reduceAtOnce(4);
  int data[2] = {5, 6};
  reduce(data, 2);
#pragma omp parallel num_threads(2)
#pragma omp single
  reduce(data, 2);
  CHECK_EQ(data[0], 5);
  CHECK_EQ(data[1], 446);
}
