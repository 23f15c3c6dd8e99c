// How the printed code is set on the page.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::opencl {

/// For sorting declarations: those of one template or macro have one place.
inline constexpr auto sourceOrder = [](const auto *each) {
  return std::tie(each->place, each->name);
};

/// Lines of code between their comments. The trailing comment goes on the first line.
std::string withComments(const device::Comments &comments, llvm::StringRef code);

/// Indents the code and wraps its lines.
std::string layOut(const std::string &code, unsigned indentWidth);

} // namespace opencuda::migrate::opencl
