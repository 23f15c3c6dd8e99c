// The expressions in a clause may use data members, pointers, references, globals and calls,
// whether or not the construct's body does. flags: -O2
#include "on_device.h"

#include <algorithm>

#ifndef __clang_analyzer__ // Clang by itself, and so clang-tidy, refuses some of this.
constexpr int rounds = 40;

struct Settings {
  int four = 4;
};

static int globalFour = 4;
static int globalBins[8];
#pragma omp begin declare target
static int deviceStep = 1;
#pragma omp end declare target

// Checks that each of four bins got its share, and empties them.
#define CHECK_BINS(bins)                                                                           \
  do {                                                                                             \
    CHECK_EQ(std::count(bins, bins + 4, rounds / 4), 4);                                           \
    std::fill_n(bins, 4, 0);                                                                       \
  } while (false)

#define COUNT_INTO(bins)                                                                           \
  for (int i = 0; i < rounds; ++i)                                                                 \
  ++(bins)[i % 4]

// Each iteration notes a value that goes up in steps of four.
#define NOTE_STEPS(seen, value)                                                                    \
  for (int i = 0; i < 4; ++i) {                                                                    \
    (seen)[i] = value;                                                                             \
    (value) += 4;                                                                                  \
  }

#define CHECK_STEPS(seen, value)                                                                   \
  do {                                                                                             \
    CHECK((seen)[1] == 4 && (seen)[3] == 12 && (value) == 16);                                     \
    (value) = (seen)[1] = (seen)[3] = 0;                                                           \
  } while (false)

template <typename Count> struct Histogram {
  Count one = 1, four = 4;
  Settings *settings;
  int *data;
  int own[6] = {};
  int other = 0;
  Count size() const { return four; }

  void bounds(int *bins) {
#pragma omp target teams distribute parallel for map(data[ : four]) reduction(+ : data[ : four])
    COUNT_INTO(data);
    CHECK_BINS(data);
#pragma omp target parallel for reduction(+ : own[one : size()])
    COUNT_INTO(own + 1);
    CHECK_BINS(own + 1);
#pragma omp target teams loop reduction(+ : bins[ : settings->four]) nowait
    COUNT_INTO(bins);
#pragma omp taskwait
    CHECK_BINS(bins);
    const int &length = settings->four;
    [&](auto first) {
#pragma omp target teams distribute reduction(+ : bins[first : std::min(length, four + 1)])
      COUNT_INTO(bins);
    }(0);
    CHECK_BINS(bins);
    int table[3][4] = {};
#pragma omp target parallel for reduction(+ : table[one][ : four]) if (target : four < 0)
    COUNT_INTO(table[1]);
    CHECK_BINS(table[1]);
#pragma omp target simd reduction(+ : globalBins[ : globalFour])
    COUNT_INTO(globalBins);
    CHECK_BINS(globalBins);
  }

  void innerBounds(int *bins) {
#pragma omp parallel for reduction(+ : bins[ : four])
    COUNT_INTO(bins);
    CHECK_BINS(bins);
#pragma omp target map(bins[ : 4])
    {
      ++other;
#pragma omp parallel for reduction(+ : bins[ : size()])
      COUNT_INTO(bins);
    }
    CHECK_BINS(bins);
#pragma omp target map(bins[ : 4], settings[ : 1])
#pragma omp teams distribute parallel for reduction(+ : bins[ : settings->four])
    COUNT_INTO(bins);
    CHECK_BINS(bins);
  }

  void taskBounds(int *bins) {
#pragma omp target map(bins[ : 4])
#pragma omp taskloop reduction(+ : bins[ : four]) grainsize(size())
    COUNT_INTO(bins);
    CHECK_BINS(bins);
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : bins[ : four])
#pragma omp task in_reduction(+ : bins[ : four])
    COUNT_INTO(bins);
    CHECK_BINS(bins);
#pragma omp taskgroup task_reduction(+ : bins[ : settings->four])
#pragma omp target in_reduction(+ : bins[ : settings->four])
    COUNT_INTO(bins);
    CHECK_BINS(bins);
  }

  void steps() {
    int seen[4], value = 0;
#pragma omp target parallel for linear(value : four)
    NOTE_STEPS(seen, value)
    CHECK_STEPS(seen, value);
#pragma omp target simd linear(value : std::min(settings->four, globalFour + 1))
    NOTE_STEPS(seen, value)
    CHECK_STEPS(seen, value);
#pragma omp target map(value)
    {
      ++other;
#pragma omp parallel for linear(value : four)
      NOTE_STEPS(seen, value)
    }
    CHECK_STEPS(seen, value);
#pragma omp parallel for linear(value : size())
    NOTE_STEPS(seen, value)
    CHECK_STEPS(seen, value);
  }

  void shapes() {
    int owners[rounds];
#pragma omp target teams distribute parallel for num_teams(one + 1) thread_limit(size())           \
    num_threads(settings->four) dist_schedule(static, 2 * size())                                  \
    schedule(static, one + one) if (parallel : settings->four > one) device(one - 1)
    for (int i = 0; i < rounds; ++i)
      owners[i] = 4 * omp_get_team_num() + omp_get_thread_num();
    for (int i = 0; i < rounds; ++i)
      CHECK_EQ(owners[i], i / 2 % 8);
#pragma omp target
    {
      ++other;
#pragma omp parallel for num_threads(size()) schedule(static, size())
      for (int i = 0; i < rounds; ++i)
        owners[i] = omp_get_thread_num();
    }
    for (int i = 0; i < rounds; ++i)
      CHECK_EQ(owners[i], i / 4 % 4);
  }
};

static void withoutObject(const Settings *settings, int *bins, int step) {
  int calls = 0;
  const auto length = [&] { return ++calls, 4; };
#pragma omp target teams distribute parallel for reduction(+ : bins[ : length()])
  COUNT_INTO(bins);
  CHECK_BINS(bins);
  CHECK_EQ(calls, 1);
#pragma omp target teams distribute parallel for reduction(+ : bins[ : settings->four])
  COUNT_INTO(bins);
  CHECK_BINS(bins);

  int seen[4], value = 0;
#pragma omp target parallel for linear(value : step)
  NOTE_STEPS(seen, value)
  CHECK_STEPS(seen, value);
#pragma omp target map(value)
#pragma omp parallel for linear(value : globalFour)
  NOTE_STEPS(seen, value)
  CHECK_STEPS(seen, value);
#pragma omp target
  deviceStep = 4;
#pragma omp target parallel for linear(value : deviceStep)
  NOTE_STEPS(seen, value)
  CHECK_STEPS(seen, value);
}

template <typename Number> void shapedUpdates(int rows, int columns) {
  Number values[20] = {}, *flat = values;
#pragma omp target data map(to : flat[ : 20])
  {
#pragma omp target
    for (int i = 0; i < 20; ++i)
      flat[i] = i + 1;
#pragma omp target update from((([rows][columns])flat)[1 : 2][3])
#pragma omp target update from((([rows][columns])flat)[3][2 : ], (([4][5])flat)[0][1])
  }
  for (int i = 0; i < 20; ++i)
    CHECK_EQ(values[i], i == 1 || i == 8 || i == 13 || i >= 17 ? i + 1 : 0);
}

int main() {
  requireDevice();
  Settings settings;
  int bins[4] = {}, data[4] = {};
  Histogram<int> histogram = {.settings = &settings, .data = data};
  histogram.bounds(bins);
  histogram.innerBounds(bins);
  histogram.taskBounds(bins);
  histogram.steps();
  histogram.shapes();
  withoutObject(&settings, bins, 4);
  shapedUpdates<double>(4, 5);
}
#endif
