#include <omp.h>
#include <stdio.h>

void runCuda(void);

int main(void) {
  runCuda();
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i)
    sum += omp_is_initial_device() ? 0 : i;
  printf("stored region: %d\n", sum);
}
