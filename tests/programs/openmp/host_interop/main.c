// An interop object lends CUDA code a stream, and orders it with OpenMP's tasks.
#include "check.h"

#include <omp.h>

enum { count = 256 };

void enqueueTriple(int *values, int count, int device, void *stream);

static void checkProperties(omp_interop_t object, int device) {
  int code = omp_irc_other;
  CHECK_EQ(omp_get_interop_int(object, omp_ipr_fr_id, &code), omp_ifr_cuda);
  CHECK_EQ(code, omp_irc_success);
  CHECK_EQ(omp_get_interop_int(object, omp_ipr_device_num, NULL), device);
  CHECK(!omp_get_interop_ptr(object, omp_ipr_vendor_name, &code));
  CHECK_EQ(code, omp_irc_type_str);
  omp_get_interop_int(omp_interop_none, omp_ipr_fr_id, &code);
  CHECK_EQ(code, omp_irc_empty);
}

int main(void) {
  const int device = omp_get_num_devices() - 1;
  int storage[count];
  int *values = storage;
#pragma omp target enter data map(alloc : values[0 : count]) device(device)
#pragma omp target teams distribute parallel for device(device) nowait depend(out : storage)
  for (int i = 0; i < count; ++i)
    values[i] = i;

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) device(device) depend(inout : storage)
  checkProperties(object, device);
  void *stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  CHECK(stream);
  enqueueTriple(omp_get_mapped_ptr(values, device), count, device, stream);
#pragma omp interop use(object) depend(inout : storage) nowait

#pragma omp target exit data map(from : values[0 : count]) device(device) depend(in : storage)
  for (int i = 0; i < count; ++i)
    CHECK_EQ(values[i], 3 * i);
#pragma omp interop destroy(object)
  CHECK(object == omp_interop_none);
}
