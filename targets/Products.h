// The names that GPUs are sold under, and the capability of each.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace opencuda::targets {

struct ProductName {
  /// "RTX 5090"
  std::string_view name;
  /// It may be older than any Processor.
  unsigned sm = 0;
};

std::vector<ProductName> productNames();

/// Takes a name as people or nvidia-smi write it: "h100", "RTX5090", "NVIDIA A100-SXM4-80GB".
std::optional<ProductName> findProduct(std::string_view name);

} // namespace opencuda::targets
