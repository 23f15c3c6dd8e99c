// The directive that this thread is carrying out, so that a failure far below can name it.
#pragma once

#include "runtime/openmp/Abi.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opencuda::openmp {

/// The list item as it was written, such as "a[0:n]", or "".
std::string itemName(const MapList &maps, size_t item);

/// It is the thread's current construct for as long as it lives.
class Construct {
public:
  Construct(const char *kind, const Location *location, MapList maps = {});
  /// A target region.
  Construct(const Location *location, const KernelArguments &arguments);
  ~Construct();
  Construct(const Construct &) = delete;
  Construct &operator=(const Construct &) = delete;

  /// Null inside the omp_* routines, which tell of failure by their results.
  static Construct *current();

  const MapList &maps() const { return maps_; }
  /// "target region at saxpy.c:12"
  std::string label() const;
  /// "'a[0:n]'" for the list item that starts at `address`, or else the address.
  std::string nameOf(std::uintptr_t address) const;

  /// Null unless it is a target region.
  const KernelArguments *kernelArguments() const { return kernelArguments_; }
  /// Takes the kernel's parameters from libomptarget's packed buffer, and points at each.
  std::vector<void *> keepParameters(const void *buffer);
  /// The pointers that the kernel got untranslated, because nothing was mapped where they point.
  std::vector<std::string> unmappedPointers() const;

private:
  const char *kind_;
  const Location *location_;
  MapList maps_;
  const KernelArguments *kernelArguments_ = nullptr;
  std::vector<void *> parameters_;
  Construct *outer_;
};

/// Prints the problem, the current construct and the advice, and exits with status 1.
[[noreturn]] void fail(std::string problem, std::span<const std::string> advice = {});

} // namespace opencuda::openmp
