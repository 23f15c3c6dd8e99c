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

struct Settings {
  DeviceRequest devices;
  LogTopics log;
  image::JitPolicy jit;
};

Result<DeviceRequest> parseDeviceRequest(std::string_view text);
Result<LogTopics> parseLogTopics(std::string_view text);

/// Read once, by the first call. If they are bad there is no device, so code that holds one may
/// take them as good.
const Result<Settings> &settings();

} // namespace opencuda::loader
