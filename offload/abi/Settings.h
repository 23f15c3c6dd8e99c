// The environment variables that steer the runtimes. docs/running.md describes them.
#pragma once

#include "offload/image/Selection.h"

#include <vector>

namespace opencuda::loader {

struct DeviceRequest {
  enum class Mode { Auto, Real, Virtual };
  Mode mode = Mode::Auto;
  /// The capabilities to pose as. Empty means one device that fits the program.
  std::vector<unsigned> sms;
};

struct LogTopics {
  bool select = false;
  bool launch = false;
};

/// A process's number among those that a launcher has started on this machine.
struct LocalRank {
  unsigned number = 0;
  /// The launcher's variable that gave it; empty if there is no launcher.
  std::string_view variable;
};

struct Settings {
  DeviceRequest devices;
  LogTopics log;
  image::JitPolicy jit;
  /// Set by OPENCUDA_BIND=local-rank.
  std::optional<LocalRank> rank;
};

Result<DeviceRequest> parseDeviceRequest(std::string_view text);
Result<LogTopics> parseLogTopics(std::string_view text);

/// Read once, by the first call. If they are bad there is no device, so code that holds one may
/// take them as good.
const Result<Settings> &settings();

} // namespace opencuda::loader
