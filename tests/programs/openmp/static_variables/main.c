// Static and hidden variables are paired with their device copies, file by file.
// flags:
// flags: -fvisibility=hidden
#include "on_device.h"

int otherCount(void);

static int count = 1;
#pragma omp declare target(count)

#pragma omp begin declare target
int visible;
static int readCount(void) { return count; }
#pragma omp end declare target

int main(void) {
  requireDevice();
  int seen = 0;
  count = 20;
#pragma omp target map(always, to : count) map(from : seen)
  seen = readCount();
  CHECK_EQ(seen, 20);

  visible = 300;
#pragma omp target update to(visible)
#pragma omp target
  count += visible;
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp target update from(count)
#endif
  CHECK_EQ(count, 320);
  CHECK_EQ(otherCount(), 8);
}
