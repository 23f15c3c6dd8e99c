// Planted faults in OpenMP, marked as in faults.cu.
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { n = 64 };
static int in[n], out[n];
static volatile int one = 1;

static void shortMap(void) {
  int *data = out;
#pragma omp target teams distribute parallel for map(from : data[0 : n - 1])
  for (int i = 0; i < n; ++i)
    data[i] = i; // shortMap: memory: out-of-bounds write of 4 bytes
}

static void unmapped(void) {
  int *data = calloc(n, sizeof(int));
#pragma omp target
  data[1] = 1; // unmapped: memory: write of 4 bytes at an illegal address
}

static void freed(void) {
  int *data = omp_target_alloc(sizeof in, 0);
  omp_target_free(data, 0);
#pragma omp target is_device_ptr(data)
  data[1] = 1; // freed: memory: write of 4 bytes after free
}

static void privateOverrun(void) {
  const int count = 8 + one;
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < n; ++i) {
    int window[8] = {0};
    window[i % count] = i; // privateOverrun: memory: out-of-bounds write
    out[i] = window[count / 2];
  }
}

static void noReduction(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(tofrom : sum) map(to : in)
  for (int i = 0; i < n; ++i)
    sum += in[i] + 1; // noReduction: race: write of 4 bytes races with a write
}

static void carriedDependence(void) {
#pragma omp target teams distribute parallel for map(tofrom : out)
  for (int i = 1; i < n; ++i)
    out[i] = out[i - 1] + 1; // carriedDependence: race: read of 4 bytes races with a write
}

static void noWait(void) {
#pragma omp target parallel num_threads(n) map(tofrom : in, out)
  {
#pragma omp for nowait
    for (int i = 0; i < n; ++i)
      in[i] = i + 1;
#pragma omp for
    for (int i = 0; i < n; ++i)
      out[i] = in[i / 2]; // noWait: race: read of 4 bytes races with a write
  }
}

static void skippedBarrier(void) {
#pragma omp target parallel map(from : out)
  {
    if (omp_get_thread_num() < 8) {
#pragma omp barrier // skippedBarrier: sync: divergent barrier
    }
    if (omp_get_thread_num() < n)
      out[omp_get_thread_num()] = 1;
  }
}

static void lockNeverUnset(void) {
#pragma omp target
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    omp_set_lock(&lock); // lockNeverUnset: sync: deadlock: a loop waits
  }
}

static void mappedFrom(void) {
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < n; ++i)
    out[i] += i; // mappedFrom: init: read of 4 bytes of uninitialised memory
}

static void mappedAlloc(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(alloc : in) reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += in[i]; // mappedAlloc: init: read of 4 bytes of uninitialised memory
}

static void neverExited(void) {
#pragma omp target enter data map(to : in) // neverExited: leak: 256 bytes of device memory
}

static void neverFreed(void) {
  if (!omp_target_alloc(100, 0)) // neverFreed: leak: 100 bytes of device memory
    abort();
}

#define CASE(name) {#name, name}

static const struct {
  const char *name;
  void (*run)(void);
} cases[] = {CASE(shortMap),       CASE(unmapped),          CASE(freed),       CASE(privateOverrun),
             CASE(noReduction),    CASE(carriedDependence), CASE(noWait),      CASE(skippedBarrier),
             CASE(lockNeverUnset), CASE(mappedFrom),        CASE(mappedAlloc), CASE(neverExited),
             CASE(neverFreed)};

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i)
    if (strcmp(cases[i].name, argv[argc - 1]) == 0)
      cases[i].run();
}
