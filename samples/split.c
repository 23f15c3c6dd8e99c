// Splits one job over every device with OpenMP: counting the primes below a limit. A device takes
// the next slice when it is free, so a newer GPU does more of the work than an older one.
//
//   opencuda --offload-arch=sm_80,sm_90,sm_120 split.c
//   OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_120 ./a.out
#include <omp.h>
#include <stdio.h>

enum { SLICE = 10000, SLICES = 10, PRIMES_BELOW_100000 = 9592 };

static int isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0)
      return 0;
  return number >= 2;
}

static int primesInSlice(int device, int slice) {
  int primes = 0;
#pragma omp target teams distribute parallel for device(device) reduction(+ : primes)
  for (int number = slice * SLICE; number < (slice + 1) * SLICE; ++number)
    primes += isPrime(number);
  return primes;
}

int main(void) {
  const int devices = omp_get_num_devices();
  if (devices == 0)
    return 1;

  int total = 0;
  // Device N starts with slice N.
  int nextSlice = devices;
#pragma omp parallel for num_threads(devices) reduction(+ : total)
  for (int device = 0; device < devices; ++device) {
    int taken = 0;
    for (int slice = device; slice < SLICES; ++taken) {
      total += primesInSlice(device, slice);
#pragma omp atomic capture
      slice = nextSlice++;
    }
    printf("device %d took %d of %d slices\n", device, taken, SLICES);
  }
  printf("%d primes: %s\n", total, total == PRIMES_BELOW_100000 ? "right" : "WRONG");
  return total != PRIMES_BELOW_100000;
}
