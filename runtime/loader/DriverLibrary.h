// Opens the library behind driver(). Only the loader itself uses this.
#pragma once

#include "base/Result.h"
#include "runtime/loader/Driver.h"

#include <optional>
#include <span>

namespace opencuda::loader {

inline constexpr const char *nvidiaLibraryName = "libcuda.so.1";

struct OpenFailure {
  /// No such file is on the library path, as opposed to one that cannot be loaded.
  bool absent = false;
  std::string message;
};

std::optional<OpenFailure> openNvidiaDriver();

/// A bundle may leave it out.
bool hasVirtualDriver();

/// Opens the virtual GPU that is installed beside the loader, to pose as these capabilities.
std::optional<Failure> openVirtualDriver(std::span<const unsigned> sms);

/// Has the virtual GPU check `cubin` and execute `ptx`.
CUresult loadVirtualCubin(CUmodule *module, const std::string &cubin, const std::string &ptx);

} // namespace opencuda::loader
