// A build system asks nvcc where the toolkit is, and links the libcudart there with a linker of its
// own. So we show it a folder that mirrors the toolkit, with our runtime under NVIDIA's names.
#pragma once

#include "driver/support/Installation.h"
#include "driver/toolkit/Toolkit.h"

namespace opencuda::nvcc {

/// A library in the folder, and a header, that define every function of the runtime as a call to
/// ours. They prevail over an NVIDIA runtime that is on the same link line.
inline constexpr const char *forwardingLibrary = "opencuda-forward";
inline constexpr const char *forwardingHeader = "lib64/opencuda-forward.h";

/// Makes or refreshes the folder, under XDG_STATE_HOME, and returns its path.
llvm::Expected<std::string> makeToolkitView(const Toolkit &toolkit,
                                            const Installation &installation);

/// Has a folder that an earlier version made offer this one's runtime. Makes none.
llvm::Error refreshToolkitView(const Toolkit &toolkit, const Installation &installation);

} // namespace opencuda::nvcc
