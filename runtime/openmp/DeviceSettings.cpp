#include "runtime/openmp/DeviceSettings.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <string>
#include <utility>

namespace opencuda::openmp {
namespace {

using device::ScheduleKind;

constexpr std::pair<std::string_view, ScheduleKind> scheduleKinds[] = {
    {"static", ScheduleKind::Static},
    {"dynamic", ScheduleKind::Dynamic},
    {"guided", ScheduleKind::Guided},
    {"auto", ScheduleKind::Auto},
};

/// OpenMP's values may have any case and white space.
std::string normalised(const char *name) {
  const char *value = std::getenv(name);
  std::string text;
  for (const unsigned char letter : std::string_view(value ? value : ""))
    if (!std::isspace(letter))
      text += static_cast<char>(std::tolower(letter));
  return text;
}

std::int32_t number(std::string_view text) {
  std::int32_t value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return std::max(value, 0);
}

/// "[modifier:]kind[,chunk]"
void readSchedule(std::string_view text, device::Settings &settings) {
  const bool isMonotonic = text.starts_with("monotonic:");
  text.remove_prefix(text.find(':') + 1);
  const std::string_view name = text.substr(0, text.find(','));
  for (const auto &[known, kind] : scheduleKinds) {
    if (name != known)
      continue;
    settings.scheduleKind =
        static_cast<std::uint32_t>(kind) | (isMonotonic ? device::monotonicScheduleKind : 0);
    settings.scheduleChunk = number(text.substr(std::min(name.size() + 1, text.size())));
  }
}

} // namespace

device::Settings readDeviceSettings() {
  device::Settings settings{.defaultDevice = number(normalised("OMP_DEFAULT_DEVICE")),
                            .maxTaskPriority = number(normalised("OMP_MAX_TASK_PRIORITY")),
                            .maxTeams = number(normalised("OMP_NUM_TEAMS")),
                            .teamsThreadLimit = number(normalised("OMP_TEAMS_THREAD_LIMIT"))};
  readSchedule(normalised("OMP_SCHEDULE"), settings);
  return settings;
}

} // namespace opencuda::openmp
