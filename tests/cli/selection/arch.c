// Prints the __CUDA_ARCH__ of the image on each device that is named, or else on every device.
// With no devices, it runs one region wherever OpenMP sends it.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void runOn(int device) {
  int arch = 0;
#pragma omp target device(device) map(tofrom : arch)
  {
#ifdef __CUDA_ARCH__
    arch = __CUDA_ARCH__;
#else
    arch = -1;
#endif
  }
  if (arch < 0)
    puts("on the host");
  else
    printf("device %d: arch %d\n", device, arch);
}

int main(int argc, char **argv) {
  const int count = omp_get_num_devices();
  if (count == 0)
    runOn(-1);
  for (int i = 0; i < (argc > 1 ? argc - 1 : count); ++i)
    runOn(argc > 1 ? (int)strtol(argv[i + 1], NULL, 10) : i);
}
