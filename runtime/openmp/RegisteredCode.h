// The device code of each executable and shared library. Registering it only takes a note;
// libomptarget hears of it when a device is first wanted.
#pragma once

#include "runtime/loader/FatBinary.h"
#include "runtime/openmp/Abi.h"

#include <shared_mutex>
#include <vector>

namespace opencuda::openmp {

struct RegisteredCode {
  explicit RegisteredCode(const OpenMPModule &module);

  loader::FatBinary fatBinary;
  /// Those for libomptarget.
  std::vector<Entry> entries;
  std::vector<Entry> virtualTables;
};

/// Whether any part of the process has `requires unified_shared_memory`.
bool isHostMemoryRequired();

/// Tells libomptarget of all device code that it does not know yet. Hold the result while calling
/// libomptarget, whose tables may not grow under a running construct.
[[nodiscard]] std::shared_lock<std::shared_mutex> enterLibomptarget();

} // namespace opencuda::openmp
