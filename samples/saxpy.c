// y = a * x + y with OpenMP, on each device in turn.
//
//   opencuda --offload-arch=sm_80,sm_90,sm_120 saxpy.c && ./a.out
#include <omp.h>
#include <stdio.h>

enum { N = 100000 };
static float x[N], y[N];

static int saxpyIsRight(int device) {
  for (int i = 0; i < N; ++i) {
    x[i] = (float)i;
    y[i] = 1;
  }

#pragma omp target teams distribute parallel for device(device) map(to : x) map(tofrom : y)
  for (int i = 0; i < N; ++i)
    y[i] += 2 * x[i];

  for (int i = 0; i < N; ++i)
    if (y[i] != (float)(2 * i + 1))
      return 0;
  return 1;
}

// Each image is compiled with its own __CUDA_ARCH__, so this tells which one a device got.
#ifdef __CUDA_ARCH__
#define COMPILED_FOR (__CUDA_ARCH__ / 10)
#else
#define COMPILED_FOR 0
#endif

static int imageArch(int device) {
  int arch = 0;
#pragma omp target device(device) map(from : arch)
  arch = COMPILED_FOR;
  return arch;
}

int main(void) {
  int failures = omp_get_num_devices() == 0;
  for (int device = 0; device < omp_get_num_devices(); ++device) {
    const int arch = imageArch(device);
    const int right = arch != 0 && saxpyIsRight(device);
    printf("device %d ran the code for sm_%d: %s\n", device, arch, right ? "right" : "WRONG");
    failures += !right;
  }
  return failures;
}
