// Where the caches of headers and of the virtual GPU's kernels are kept.
#pragma once

#include <optional>
#include <string>

namespace opencuda::cache {

/// Makes the folder if need be. Nothing if that fails or another user could write there, and so
/// put code into this user's programs.
std::optional<std::string> privateFolder(std::string_view parent, std::string_view name);

/// The same under OPENCUDA_CACHE or its default. Nothing if that is `off`.
std::optional<std::string> userFolder(std::string_view name);

} // namespace opencuda::cache
