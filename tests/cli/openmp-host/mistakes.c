// Makes the mistake that its argument names. errors.sh finds each line by its comment.
#include <assert.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static int values[100];

static void absent(void) {
#pragma omp target map(present, tofrom : values[0 : 10]) // absent
  values[0] = 1;
}

static void stale(void) {
#pragma omp target update from(present : values[5 : 5]) // stale
}

static void grown(void) {
#pragma omp target data map(values[0 : 10])
#pragma omp target map(values[5 : 10]) // grown
  values[5] = 1;
}

static void unmapped(void) {
  int *forgotten = malloc(sizeof(int));
#pragma omp target nowait // unmapped
  *forgotten = 1;
#pragma omp taskwait
}

static void huge(void) {
  int *start = malloc(sizeof(int));
#pragma omp target enter data map(alloc : start[0 : 1L << 40]) // huge
}

static void asserts(void) {
#pragma omp target // asserts
  assert(values[0] == 1);
}

static int descend(int depth) {
  volatile int frame[64];
  frame[depth % 64] = depth;
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 64];
}

static void recursion(void) {
  volatile int depth = 1500;
#pragma omp target // recursion
  values[0] = descend(depth);
}

static void launch(void) {
#pragma omp target teams ompx_dyn_cgroup_mem(1 << 20) // launch
  values[0] = 1;
}

static void heap(void) {
#pragma omp target // heap
  {
    int scratch[4 << 20];
#pragma omp parallel num_threads(2)
    scratch[1] = 1;
    values[0] = scratch[1];
  }
}

static void sides(void) {
  int onlyOnDevice = 0;
#pragma omp target map(onlyOnDevice) // sides
  {
#ifdef __NVPTX__
    onlyOnDevice = 1;
#endif
  }
}

static void strided(void) {
#pragma omp target update to(present : values[0 : 4 : 2]) // strided
}

static void badFree(void) { omp_target_free(values, 0); }

int main(int argc, char **argv) {
#define OFFER(mistake)                                                                             \
  if (argc > 1 && strcmp(argv[1], #mistake) == 0)                                                  \
  mistake()
  OFFER(absent);
  OFFER(stale);
  OFFER(grown);
  OFFER(unmapped);
  OFFER(huge);
  OFFER(asserts);
  OFFER(recursion);
  OFFER(launch);
  OFFER(heap);
  OFFER(sides);
  OFFER(strided);
  OFFER(badFree);
}
