// use_device_addr and has_device_addr, for references, data members and sections of pointers.
// flags: -O0
// flags: -O2 -g
#include "check.h"

#include <omp.h>

static int device() { return omp_get_default_device(); }
static void *mapped(const void *address) { return omp_get_mapped_ptr(address, device()); }

static int fetch(const int *address) {
  int value = 0;
  omp_target_memcpy(&value, address, sizeof(int), 0, 0, omp_get_initial_device(), device());
  return value;
}

static void references() {
  int storage[3][4] = {}, (&table)[3][4] = storage, *pointer = storage[1], *&alias = pointer;
  void *seen = nullptr;
#pragma omp target data map(storage)
  {
#pragma omp target data use_device_addr(table[1][0 : 4])
    {
      seen = &table[1][2];
#pragma omp target has_device_addr(table[1][0 : 4])
      table[1][2] = 1;
    }
    CHECK(seen == mapped(&storage[1][2]));
#pragma omp target data use_device_addr(alias[0 : 4])
#pragma omp target has_device_addr(alias[0 : 4])
    alias[3] = 2;
  }
  CHECK(storage[1][2] == 1 && storage[1][3] == 2);
}

template <typename Element> struct Buffer {
  void fillMapped() {
    void *seen = nullptr;
#pragma omp target data map(items, total) use_device_addr(items, total)
    {
      seen = items;
#pragma omp target teams distribute parallel for has_device_addr(items, total)
      for (int i = 0; i < 4; ++i) {
        items[i] = scale * i;
#pragma omp atomic
        total += items[i];
      }
    }
    CHECK(seen != items && items[3] == 3 * scale && total == 6 * scale);
  }

  void lookUp() {
#pragma omp target data map(this[0 : 1])
    {
      void *wanted = mapped(&items[2]);
#pragma omp target data map(items[1 : 2]) use_device_addr(items[1 : 2])
      CHECK(&items[2] == wanted);
    }
  }

  void fillElsewhere(Element *&alias) {
#pragma omp target has_device_addr(elsewhere[0 : 4]) nowait
    elsewhere[0] = scale;
#pragma omp taskwait
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp target parallel num_threads(1) has_device_addr(elsewhere[0 : 4], alias[0 : 4])
    elsewhere[1] = alias[0] + 1;
  }

  void pointerMember() {
    Element data[4] = {};
    elsewhere = data;
#pragma omp target data map(elsewhere[0 : 4]) use_device_addr(elsewhere[0 : 4])
    {
      CHECK(elsewhere == mapped(data));
#pragma omp target has_device_addr(elsewhere[0 : 4])
      elsewhere[1] = scale;
    }
#pragma omp target data map(data)
#pragma omp target data use_device_addr(elsewhere[2 : 1])
#pragma omp target has_device_addr(elsewhere[2 : 1])
    elsewhere[2] = 6;
    CHECK(data[1] == scale && data[2] == 6 && elsewhere == data);
#pragma omp target data map(elsewhere)
#pragma omp target data use_device_addr(elsewhere)
#pragma omp target has_device_addr(elsewhere)
    elsewhere = nullptr;
    CHECK(!elsewhere);
  }

  // The object itself is on the device.
  void fillInPlace() {
#pragma omp target has_device_addr(items[0 : 4]) has_device_addr(scale, elsewhere)
    {
      elsewhere = items;
      elsewhere[1] = scale = 9;
    }
  }

  Element scale = 5;
  Element items[4] = {};
  Element total = 0;
  Element *elsewhere = nullptr;
};

static void members() {
  Buffer<int> buffer;
  buffer.fillMapped();
  buffer.lookUp();
  buffer.pointerMember();

  auto *onDevice = static_cast<Buffer<int> *>(omp_target_alloc(sizeof(buffer), device()));
  onDevice->fillInPlace();
  CHECK(fetch(&onDevice->items[1]) == 9 && fetch(&onDevice->scale) == 9);

  int *items = buffer.elsewhere = onDevice->items;
  buffer.fillElsewhere(items);
  CHECK(fetch(items) == 5 && fetch(items + 1) == 6);

  [&] {
#pragma omp target has_device_addr(items[0 : 4])
    items[2] = 7;
  }();
#pragma omp parallel num_threads(1)
#pragma omp target has_device_addr(items[3])
  items[3] = 8;
  CHECK(fetch(items + 2) == 7 && fetch(items + 3) == 8);
#pragma omp target has_device_addr(items[0 : 4]) defaultmap(tofrom)
  items[0] = 3;
#pragma omp target is_device_ptr(items) defaultmap(tofrom)
  items[1] = 4;
  CHECK(fetch(items) == 3 && fetch(items + 1) == 4);
  omp_target_free(onDevice, device());
}

#pragma omp declare target
int *declared;
#pragma omp end declare target

static void storedPointers(int count) {
  int *row = static_cast<int *>(omp_target_alloc(count * sizeof(int), device()));
  int *rows[1] = {row}, **table = rows;
#pragma omp target has_device_addr(rows[0][ : count])
  rows[0][1] = 1;
#pragma omp target data map(to : table[0 : 1])
#pragma omp target has_device_addr(table[0][ : count])
  table[0][1] += 2;
  declared = row;
#pragma omp target has_device_addr(declared[ : count])
  declared[1] += 4;
  CHECK_EQ(fetch(row + 1), 7);
  omp_target_free(row, device());
}

int main() {
  storedPointers(2);
  references();
  members();
}
