#include "offload/abi/Settings.h"

#include "targets/Processor.h"

#include <charconv>
#include <cstdlib>
#include <ranges>

namespace opencuda::loader {
namespace {

/// Open MPI, MPICH and its kin, MVAPICH, and Slurm. Slurm's is last, since all the ranks that
/// mpirun starts inside a Slurm job inherit the same value of it.
constexpr const char *rankVariables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                         "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"};

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool isOn(const char *name) { return !variable(name).empty() && variable(name) != "0"; }

/// The words between commas, without the spaces around them.
std::vector<std::string> listItems(std::string_view list) {
  std::vector<std::string> items;
  for (const auto word : std::views::split(list, ',')) {
    std::string &item = items.emplace_back(word.begin(), word.end());
    item.erase(0, item.find_first_not_of(' '));
    item.erase(item.find_last_not_of(' ') + 1);
  }
  return items;
}

Failure badValue(std::string_view name, std::string_view value, const std::string &why) {
  return {std::string(name).append("=").append(value).append(": ").append(why)};
}

std::string knownDevices() {
  std::string names;
  for (const targets::Processor &processor : targets::processors())
    names += (names.empty() ? "" : ", ") + targets::Arch{processor.sm}.name();
  return names;
}

Result<DeviceRequest> parseVirtualList(std::string_view text, std::string_view list) {
  DeviceRequest request{.mode = DeviceRequest::Mode::Virtual};
  for (const std::string &name : listItems(list)) {
    const auto arch = targets::Arch::fromName(name.starts_with("sm_") ? name : "sm_" + name);
    if (!arch || !targets::findProcessor(arch->sm))
      return badValue("OPENCUDA_DEVICES", text,
                      "'" + name + "' is not a GPU\n  choose from: " + knownDevices());
    request.sms.push_back(arch->sm);
  }
  if (request.sms.empty())
    return badValue("OPENCUDA_DEVICES", text, "no GPU is named\n  choose from: " + knownDevices());
  return request;
}

Result<std::optional<LocalRank>> readBinding() {
  const std::string_view binding = variable("OPENCUDA_BIND");
  if (binding.empty() || binding == "none")
    return std::optional<LocalRank>();
  if (binding != "local-rank")
    return badValue("OPENCUDA_BIND", binding, "expected local-rank or none");
  for (const char *name : rankVariables) {
    const std::string_view text = variable(name);
    if (text.empty())
      continue;
    LocalRank rank{.variable = name};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), rank.number);
    if (error != std::errc() || end != text.end())
      return badValue(name, text, "OPENCUDA_BIND=local-rank needs a rank here");
    return std::optional(rank);
  }
  return std::optional(LocalRank{});
}

Result<Settings> readSettings() {
  const auto devices = parseDeviceRequest(variable("OPENCUDA_DEVICES"));
  if (!devices)
    return devices.error();
  const auto log = parseLogTopics(variable("OPENCUDA_LOG"));
  if (!log)
    return log.error();
  const auto rank = readBinding();
  if (!rank)
    return rank.error();
  return Settings{*devices,
                  *log,
                  {.forced = isOn("CUDA_FORCE_PTX_JIT"), .disabled = isOn("CUDA_DISABLE_PTX_JIT")},
                  *rank};
}

} // namespace

Result<DeviceRequest> parseDeviceRequest(std::string_view text) {
  using enum DeviceRequest::Mode;
  constexpr std::string_view listPrefix = "virtual:";
  if (text.empty() || text == "auto")
    return DeviceRequest{.mode = Auto};
  if (text == "real")
    return DeviceRequest{.mode = Real};
  if (text == "virtual")
    return DeviceRequest{.mode = Virtual};
  if (text.starts_with(listPrefix))
    return parseVirtualList(text, text.substr(listPrefix.size()));
  return badValue("OPENCUDA_DEVICES", text,
                  "expected auto, real, virtual or a list such as virtual:sm_80,sm_90");
}

Result<LogTopics> parseLogTopics(std::string_view text) {
  LogTopics topics;
  for (const std::string &topic : listItems(text)) {
    if (topic == "select")
      topics.select = true;
    else if (topic == "launch")
      topics.launch = true;
    else if (topic != "engine") // The virtual GPU looks for that one itself.
      return badValue("OPENCUDA_LOG", text, "expected select, launch, engine or a list of them");
  }
  return topics;
}

const Result<Settings> &settings() {
  static const auto *read = new Result<Settings>(readSettings());
  return *read;
}

} // namespace opencuda::loader
