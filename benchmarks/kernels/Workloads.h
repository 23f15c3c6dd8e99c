// The data for each kernel of Kernels.cu, and what host arithmetic says it must give.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace opencuda::benchmarks {

using Bytes = std::vector<std::byte>;

struct Argument {
  Bytes bytes;
  /// An array goes to device memory, and the kernel gets its address.
  bool isArray = false;
};

struct Extent {
  std::size_t x = 1, y = 1;
};

struct Workload {
  /// The number of elements or rows, or the side of a square.
  std::size_t size;
  Extent blocks, threads;
  /// The first is the result, of 4-byte elements, as it is before a launch.
  std::vector<Argument> arguments;
  std::function<double(std::size_t)> expected;
  /// The error allowed in a result of floats. A result of integers has none.
  double tolerance = 0;
};

/// Small takes milliseconds on a CPU, and Large on a GPU, far beyond whose caches it is.
enum class Scale { Small, Large };

struct Recipe {
  const char *name;
  Workload (*make)(int size);
  int small, large;

  Workload at(Scale scale) const { return make(scale == Scale::Small ? small : large); }
};

std::span<const Recipe> recipes();

/// Describes the first wrong element among a sample of about a thousand, or is empty.
std::string findMistake(const Workload &workload, const Bytes &result);
/// The same for every element, against another result.
std::string findDifference(const Workload &workload, const Bytes &result, const Bytes &other);

} // namespace opencuda::benchmarks
