// The name of a compilation target: a compute capability and its suffix.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace opencuda::targets {

/// In rising order of preference at equal capability.
enum class Suffix { None, Family, Specific };

struct Arch {
  /// 10 * major + minor.
  unsigned sm = 0;
  Suffix suffix = Suffix::None;

  auto operator<=>(const Arch &) const = default;

  unsigned major() const { return sm / 10; }
  unsigned minor() const { return sm % 10; }

  /// "sm_90a"
  std::string name() const;
  /// "compute_90a"
  std::string virtualName() const;

  /// Reads "sm_90a" or "compute_90a", whether or not such a GPU exists.
  static std::optional<Arch> fromName(std::string_view name);
};

} // namespace opencuda::targets
