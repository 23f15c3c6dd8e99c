#pragma omp begin declare target
int shifted(int x) { return x + 100; }
#pragma omp end declare target
