// Everything that the runtimes print. Each message is one write to stderr.
#pragma once

#include "runtime/loader/Device.h"

#include <string_view>

namespace opencuda::loader {

/// "opencuda: MESSAGE"
OPENCUDA_LOADER_API void printNote(std::string_view message);
/// "opencuda: error: MESSAGE"
OPENCUDA_LOADER_API void printError(std::string_view message);
/// The same, unless this very message has been printed so before.
OPENCUDA_LOADER_API void printNoteOnce(std::string_view message);
OPENCUDA_LOADER_API void printErrorOnce(std::string_view message);

struct Launch {
  /// A mangled name is shown demangled.
  std::string_view kernel;
  unsigned grid[3];
  unsigned block[3];
  size_t sharedBytes;
};

/// Prints one line if OPENCUDA_LOG has `launch`; otherwise it costs one test.
OPENCUDA_LOADER_API void logLaunch(const Device &device, const Launch &launch);

} // namespace opencuda::loader
