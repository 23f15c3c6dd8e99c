// The device memory routines, between the host, the first device and the last.
#include "check.h"

#include <omp.h>

enum { side = 4, count = side * side, bytes = count * sizeof(int) };

static int host, first, last;

static void copiesBetweenDevices(int *onFirst, int *onLast) {
  int values[count];
  for (int i = 0; i < count; ++i)
    values[i] = i;
  CHECK_EQ(omp_target_memcpy(onFirst, values, bytes, 0, 0, first, host), 0);
  CHECK_EQ(omp_target_memcpy(onLast, onFirst, bytes, 0, 0, last, first), 0);
#pragma omp target device(last) is_device_ptr(onLast)
  for (int i = 0; i < count; ++i)
    onLast[i] += omp_is_initial_device() ? 0 : 100;
  CHECK_EQ(
      omp_target_memcpy(values, onLast, 2 * sizeof(int), sizeof(int), 5 * sizeof(int), host, last),
      0);
  CHECK(values[0] == 0 && values[1] == 105 && values[2] == 106 && values[3] == 3);
}

static void copiesARectangle(int *onFirst, const int *onLast) {
  const size_t volume[] = {2, 2}, corner[] = {0, 0}, centre[] = {1, 1}, shape[] = {side, side};
  CHECK_EQ(omp_target_memcpy_rect(onFirst, onLast, sizeof(int), 2, volume, corner, centre, shape,
                                  shape, first, last),
           0);
  int values[count];
  CHECK_EQ(omp_target_memcpy(values, onFirst, bytes, 0, 0, host, first), 0);
  CHECK(values[0] == 105 && values[1] == 106 && values[2] == 2 && values[side + 1] == 110);
}

static void copiesAsATask(int *onFirst) {
  int values[count] = {0};
  omp_target_memset(onFirst, 1, bytes, first);
  omp_depend_t done;
#pragma omp depobj(done) depend(out : values)
  CHECK_EQ(omp_target_memcpy_async(values, onFirst, bytes, 0, 0, host, first, 1, &done), 0);
#pragma omp taskwait depend(in : values)
#pragma omp depobj(done) destroy
  CHECK_EQ(values[count - 1], 0x01010101);
}

static void associatesHostData(int *onFirst) {
  int values[count] = {0};
  CHECK_EQ(omp_target_associate_ptr(values, onFirst, bytes, 0, first), 0);
  CHECK(omp_get_mapped_ptr(values + 1, first) == onFirst + 1);
#pragma omp target update from(values) device(first)
  CHECK_EQ(values[0], 0x01010101);
  CHECK_EQ(omp_target_disassociate_ptr(values, first), 0);
  CHECK(!omp_target_is_present(values, first));
}

int main(void) {
  host = omp_get_initial_device();
  last = omp_get_num_devices() - 1;
  CHECK(last >= 0);
  int *onFirst = omp_target_alloc(bytes, first);
  int *onLast = omp_target_alloc(bytes, last);
  CHECK(onFirst && onLast);

  copiesBetweenDevices(onFirst, onLast);
  copiesARectangle(onFirst, onLast);
  copiesAsATask(onFirst);
  associatesHostData(onFirst);
  omp_target_free(onFirst, first);
  omp_target_free(onLast, last);

  int *pinned = omp_alloc(bytes, llvm_omp_target_host_mem_alloc);
  CHECK(omp_target_is_accessible(pinned, bytes, first));
  omp_free(pinned, llvm_omp_target_host_mem_alloc);
}
