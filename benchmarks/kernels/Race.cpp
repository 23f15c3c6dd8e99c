#include "benchmarks/kernels/Race.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace opencuda::benchmarks {
namespace {

double now(Clock clock) {
  timespec time;
  clock_gettime(clock == Clock::Cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

double secondsPerLaunch(const Contender &contender, int launches, Clock clock) {
  const double start = now(clock);
  contender.launch(launches);
  return (now(clock) - start) / launches;
}

/// Host arithmetic checks the first contender, and that one checks the others.
void checkResults(const Workload &workload, std::span<const Contender> contenders) {
  Bytes first;
  for (const Contender &contender : contenders) {
    const Bytes result = contender.compute();
    const std::string mistake =
        first.empty() ? findMistake(workload, result) : findDifference(workload, result, first);
    if (!mistake.empty())
      fail(contender.name + ": " + mistake);
    if (first.empty())
      first = result;
  }
}

} // namespace

std::vector<double> race(const Workload &workload, std::span<const Contender> contenders,
                         Clock clock) {
  constexpr int turns = 12, turnsForAll = 4;
  constexpr double secondsPerTurn = 0.01, hopeless = 20;
  checkResults(workload, contenders);
  std::vector<double> least(contenders.size(), INFINITY);
  for (int turn = 0; turn < turns; ++turn)
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (turn >= turnsForAll && least[i] > hopeless * secondsPerTurn)
        continue;
      const int launches = 1 + secondsPerTurn / least[i];
      least[i] = std::min(least[i], secondsPerLaunch(contenders[i], launches, clock));
    }
  checkResults(workload, contenders);
  return least;
}

double geometricMean(std::span<const double> values) {
  double logarithms = 0;
  for (double value : values)
    logarithms += std::log(value);
  return std::exp(logarithms / values.size());
}

std::vector<Recipe> recipesNamed(std::span<const std::string> names) {
  if (names.empty())
    return {recipes().begin(), recipes().end()};
  std::vector<Recipe> chosen;
  for (const std::string &name : names) {
    const auto found = std::ranges::find(recipes(), name, &Recipe::name);
    if (found == recipes().end()) {
      std::string message = "no kernel is named '" + name + "'. There are:";
      for (const Recipe &recipe : recipes())
        message.append(" ").append(recipe.name);
      fail(message);
    }
    chosen.push_back(*found);
  }
  return chosen;
}

void fail(const std::string &message) {
  std::fprintf(stderr, "benchmark failed: %s\n", message.c_str());
  std::exit(1);
}

} // namespace opencuda::benchmarks
