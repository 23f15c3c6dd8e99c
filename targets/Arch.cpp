#include "targets/Arch.h"

#include <charconv>

namespace opencuda::targets {
namespace {

std::string number(const Arch &arch) {
  constexpr const char *suffixes[] = {"", "f", "a"};
  return std::to_string(arch.sm) + suffixes[static_cast<int>(arch.suffix)];
}

} // namespace

std::string Arch::name() const { return "sm_" + number(*this); }

std::string Arch::virtualName() const { return "compute_" + number(*this); }

std::optional<Arch> Arch::fromName(std::string_view name) {
  if (!name.starts_with("sm_") && !name.starts_with("compute_"))
    return std::nullopt;
  name.remove_prefix(name.find('_') + 1);

  Arch arch;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), arch.sm);
  const std::string_view suffix(end, name.end());
  if (error != std::errc() || (!suffix.empty() && suffix != "a" && suffix != "f"))
    return std::nullopt;
  if (!suffix.empty())
    arch.suffix = suffix == "a" ? Suffix::Specific : Suffix::Family;
  return arch;
}

} // namespace opencuda::targets
