// Initialisers of declare target variables that are partial, or that lead back to the variable.
// flags: -O0
// flags: -O2 -fcommon
#include "on_device.h"

struct Link {
  struct Link *next, *previous;
};
struct __attribute__((packed)) Tagged {
  char tag;
  const void *self;
};

#pragma omp begin declare target
int table[100] = {40, 2};
static double grid[20][20] = {[3][4] = 1.5};
union {
  char small;
  long large;
} either = {7};
int tentative[3];
long double wide = 3;
struct {
  char before;
  long double values[2];
  int after;
} mixed = {1, {0, 5}, 2};

struct Link head = {&head, &head};
static struct Link ring[3] = {{ring + 1, ring + 2}, {ring + 2, ring}, {ring, ring + 1}};
extern struct Link second;
struct Link first = {&second, &second};
struct Link second = {&first, &first};
const struct Tagged tagged = {'t', &tagged};
#pragma omp end declare target

short named[50] = {9};
#pragma omp declare target(named)
int linked[50] = {5};
#pragma omp declare target link(linked)

static void startWithTheirValues(void) {
  int sum = 0;
#pragma omp target map(sum) map(to : linked)
  sum =
      table[0] + table[1] + table[99] + (int)(2 * grid[3][4]) + either.small + named[0] + linked[0];
  CHECK_EQ(sum, 66);
}

static void areUpdatedWhole(void) {
  table[99] = 1;
  either.large = 1L << 40;
  named[49] = 20;
  tentative[2] = 300;
#pragma omp target update to(table, either, named, tentative)
  long sum = 0;
#pragma omp target map(sum)
  sum = table[99] + either.large + named[49] + tentative[2];
  CHECK_EQ(sum, (1L << 40) + 321);
}

static void holdTheHostsLongDouble(void) {
  wide = mixed.values[1] = mixed.after = 0;
#pragma omp target update from(wide, mixed)
  CHECK(wide == 3 && mixed.values[1] == 5 && mixed.after == 2);
}

static void pointToTheDevicesCopies(void) {
  int holds[4] = {0};
#pragma omp target map(holds)
  {
    holds[0] = head.next == &head && head.previous == &head;
    holds[1] = ring[0].next->next->next == ring && ring[0].previous == ring + 2;
    holds[2] = first.next == &second && second.previous == &first;
    holds[3] = tagged.tag == 't' && tagged.self == &tagged;
  }
  for (int i = 0; i < 4; ++i)
    CHECK(holds[i]);
}

int main(void) {
  requireDevice();
  startWithTheirValues();
  areUpdatedWhole();
  holdTheHostsLongDouble();
  pointToTheDevicesCopies();
}
