// Host code chooses variants for the host, and sees the GPU as its target device.
// flags: -O1 -fopenmp-version=51
#include "on_device.h"

int whereOnHost(void) { return 1; }
#pragma omp declare variant(whereOnHost) match(device = {kind(host)})
int where(void) { return 2; }
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses the calls.
#pragma omp declare target to(where) device_type(nohost)
#endif

static void hostCallsItsVariant(void) {
  int inRegion = 0;
#pragma omp target map(inRegion)
  inRegion = where();
  CHECK_EQ(inRegion, 2);
  CHECK_EQ(where(), 1);
}

static void metadirectivesOffload(void) {
  int onHost[] = {1, 1, 1, 0, 1};
  const int device = omp_get_default_device();
  // clang-format off
#pragma omp metadirective when(target_device = {kind(gpu)} : target map(onHost))
  onHost[0] = omp_is_initial_device();
#pragma omp metadirective when(target_device = {device_num(device)} : target map(onHost))
  onHost[1] = omp_is_initial_device();
#pragma omp metadirective when(target_device = {device_num(0)} : target map(onHost))
  onHost[2] = omp_is_initial_device();
#pragma omp metadirective when(target_device = {kind(cpu)} : target map(onHost))
  onHost[3] = omp_is_initial_device();
#pragma omp metadirective when(device = {kind(nohost)} : nothing) default(target map(onHost))
  onHost[4] = omp_is_initial_device();
  // clang-format on
  for (int i = 0; i < 5; ++i)
    CHECK_EQ(onHost[i], i == 3);
}

int main(void) {
  requireDevice();
  metadirectivesOffload();
  hostCallsItsVariant();
}
