// Many host threads send regions at once, from the very first use, and share one mapping.
// flags: -O2
#include "check.h"

#include <omp.h>
#include <pthread.h>

constexpr int threads = 8;
constexpr int length = 100;
static int shared[length];

static void work(int id) {
  for (int round = 0; round < 10; ++round) {
    const int device = (id + round) % omp_get_num_devices();
    int sum = 0;
    int ranOn = -1;
#pragma omp target teams distribute parallel for device(device) map(to : shared) map(from : ranOn) \
    reduction(+ : sum)
    for (int i = 0; i < length; ++i) {
      sum += shared[i] * id + round;
      if (i == 0)
        ranOn = omp_get_device_num();
    }
    CHECK_EQ(ranOn, device);
    CHECK_EQ(sum, 4950 * id + length * round);
  }
}

int main() {
  for (int i = 0; i < length; ++i)
    shared[i] = i;

  pthread_t plain[threads];
  int ids[threads];
  for (int id = 0; id < threads; ++id) {
    ids[id] = id;
    const auto start = [](void *argument) -> void * {
      work(*static_cast<int *>(argument));
      return nullptr;
    };
    CHECK_EQ(pthread_create(&plain[id], nullptr, start, &ids[id]), 0);
  }
  for (pthread_t thread : plain)
    pthread_join(thread, nullptr);

#pragma omp parallel num_threads(threads)
  work(omp_get_thread_num());
  CHECK(!omp_target_is_present(shared, 0));
}
