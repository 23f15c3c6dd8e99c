#pragma once

#include <cstdint>
#include <memory>

namespace clang {
class ASTConsumer;
}

namespace opencuda {

/// Clang does not pair the host's and the device's copy of a `declare target` variable that is
/// static or hidden, so `map(always)` would silently miss it. In every OpenMP pass, this gives
/// such a variable a symbol that the runtime can find, unique to the source if it was static.
std::unique_ptr<clang::ASTConsumer>
exposeDeviceVariables(uint32_t sourceId, std::unique_ptr<clang::ASTConsumer> generator);

} // namespace opencuda
