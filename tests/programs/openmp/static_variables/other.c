#pragma omp begin declare target
static int count = 7;
#pragma omp end declare target

int otherCount(void) {
#pragma omp target map(always, from : count)
  ++count;
  return count;
}
