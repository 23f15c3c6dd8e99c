// List items of one construct that share storage, or an array or structure, act as one mapping.
// flags: -O0
// flags: -O2
#include "check.h"

#include <omp.h>

static bool isMapped(const void *address) {
  return omp_target_is_present(address, omp_get_default_device());
}

static void twice(const int *in, int *out, int count) {
#pragma omp target map(to : in[0 : count]) map(from : out[0 : count])
  for (int i = 0; i < count; ++i)
    out[i] = 2 * in[i];
}

static void negate(int *out, const int *in, int count) {
#pragma omp target data map(from : out[0 : count]) map(to : in[0 : count])
#pragma omp target
  for (int i = 0; i < count; ++i)
    out[i] = -in[i];
}

static void aliases() {
  int values[4] = {1, 2, 3, 4};
  twice(values, values, 4);
  CHECK_EQ(values[3], 8);
  negate(values, values, 4);
  CHECK_EQ(values[3], -8);
  twice(values + 1, values, 3);
  CHECK(values[0] == -8 && values[2] == -16 && values[3] == -8);
  CHECK(!isMapped(values) && !isMapped(values + 3));
}

static void partsOfOneArray() {
  int slots[8] = {}, *pointer = slots;
#pragma omp target map(slots[6]) map(slots[1])
  slots[1] = 10, slots[6] = 60;
  CHECK(slots[1] == 10 && slots[6] == 60);
#pragma omp target map(to : pointer[0 : 2]) map(from : pointer[4 : 2]) map(pointer[6])
  pointer[4] = pointer[5] = pointer[1] + pointer[6]++;
  CHECK(slots[4] == 70 && slots[5] == 70 && slots[6] == 61);
  CHECK(!isMapped(slots + 1) && !isMapped(slots + 6));
}

struct Record {
  char tag;
  struct {
    char first;
    double second;
  } inner;
  int slots[8];
};

static void partsOfOneStructure() {
  Record record = {}, records[4] = {};
#pragma omp target map(record.inner.first, record.inner.second)
  record.inner.first = 1, record.inner.second = 2;
  CHECK(record.inner.first == 1 && record.inner.second == 2);
#pragma omp target data map(record.slots[6], record.slots[1])
#pragma omp target map(record.slots[6], record.slots[1])
  record.slots[1] = 3, record.slots[6] = 4;
  CHECK(record.slots[1] == 3 && record.slots[6] == 4);
#pragma omp target map(records[3].tag, records[0].slots[2])
  records[3].tag = 5, records[0].slots[2] = 6;
  CHECK(records[3].tag == 5 && records[0].slots[2] == 6);
  CHECK(!isMapped(&record.slots[1]) && !isMapped(&records[3]));
}

static void deviceAddressOfAnAlias() {
  int values[4] = {}, *whole = values, *part = values + 1;
#pragma omp target data map(whole[0 : 4], part[0 : 2]) use_device_ptr(part)
#pragma omp target is_device_ptr(part)
  part[1] = 9;
  CHECK_EQ(values[2], 9);
}

static void alwaysWithAnAttachedPointer() {
  int items[2] = {3, 4}, seen = 0;
  struct {
    int index, *items;
  } view = {0, items};
#pragma omp target data map(to : view, view.items[0 : 2])
  {
    view.index = 1;
#pragma omp target map(always, tofrom : view) map(from : seen)
    seen = view.items[view.index++];
    CHECK(seen == 4 && view.index == 2 && view.items == items);
  }
}

int main() {
  aliases();
  partsOfOneArray();
  partsOfOneStructure();
  deviceAddressOfAnAlias();
  alwaysWithAnAttachedPointer();
}
