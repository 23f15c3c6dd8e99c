#include "runtime/vgpu/check/Settings.h"

#include <charconv>
#include <cstdlib>

namespace opencuda::vgpu::check {
namespace {

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

Failure badValue(const char *name, const std::string &why) {
  return {std::string(name).append("=").append(variable(name)).append(": ").append(why)};
}

/// Leaves `number` alone if the variable is not set.
template <typename Number> bool readNumber(const char *name, Number &number) {
  const std::string_view text = variable(name);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return text.empty() || (error == std::errc() && end == text.end());
}

} // namespace

std::optional<Failure> readSettings() {
  Settings read;
  const Result<Kinds> kinds = parseKinds(variable("OPENCUDA_CHECK"));
  if (!kinds)
    return badValue("OPENCUDA_CHECK", kinds.error().message);
  read.kinds = *kinds;
  if (!readNumber("OPENCUDA_CHECK_SEED", read.seed))
    return badValue("OPENCUDA_CHECK_SEED", "expected a whole number");
  if (read.seed && !read.kinds.any())
    return badValue("OPENCUDA_CHECK_SEED", "it needs OPENCUDA_CHECK to be set too");
  double seconds = read.patience.count();
  if (!readNumber("OPENCUDA_CHECK_TIMEOUT", seconds) || !(seconds > 0))
    return badValue("OPENCUDA_CHECK_TIMEOUT", "expected a number of seconds above 0");
  read.patience = std::chrono::duration<double>(seconds);
  read.debug = !variable("OPENCUDA_DEBUG").empty() && variable("OPENCUDA_DEBUG") != "0";
  settings = read;
  return std::nullopt;
}

} // namespace opencuda::vgpu::check
