// Checks and times several ways to run one workload.
#pragma once

#include "benchmarks/kernels/Workloads.h"

namespace opencuda::benchmarks {

struct Contender {
  std::string name;
  /// Gives the result its first contents, launches once and returns the result.
  std::function<Bytes()> compute;
  /// Launches that many times and waits.
  std::function<void(int)> launch;
};

enum class Clock { Cpu, Wall };

/// Seconds for one launch by each: the least over many turns, which leaves out compilation and
/// disturbances. A wrong result, before or after, ends the program.
std::vector<double> race(const Workload &workload, std::span<const Contender> contenders,
                         Clock clock);

double geometricMean(std::span<const double> values);

/// The recipes with these names, or all for no names. An unknown one ends the program.
std::vector<Recipe> recipesNamed(std::span<const std::string> names);

[[noreturn]] void fail(const std::string &message);

} // namespace opencuda::benchmarks
