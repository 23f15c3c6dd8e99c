#include <cmath>
#include <cstdio>
#include <omp.h>
#include <vector>

int main() {
  const int count = 1 << 20;
  std::vector<float> values(count, 2);
  float *data = values.data();
  double sum = 0;
#pragma omp target teams distribute parallel for map(to : data[ : count]) reduction(+ : sum)
  for (int i = 0; i < count; ++i) {
    const float edited = 1;
    sum += std::sqrt(data[i]) * edited;
  }
  std::printf("%g on %d devices\n", sum, omp_get_num_devices());
}
