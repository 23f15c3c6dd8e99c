#include "runtime/openmp/Tools.h"

#include "runtime/openmp/Gpu.h"

#include <omp-tools.h>

#include <cstdlib>
#include <string_view>
#include <tuple>
#include <utility>

extern "C" void ompt_libomp_connect(ompt_start_tool_result_t *client);

namespace opencuda::openmp {
namespace {

thread_local const void *callSite = nullptr;

ompt_initialize_t initializeLibomptarget;
ompt_function_lookup_t lookUpInLibomp;

int registeredCallback(ompt_callbacks_t event, ompt_callback_t *callback) {
  static const auto get =
      reinterpret_cast<ompt_get_callback_t>(lookUpInLibomp("ompt_get_callback"));
  return get(event, callback);
}

/// Stands for a callback whose last parameter is the code address.
template <ompt_callbacks_t Event, typename Callback> struct Relay;
template <ompt_callbacks_t Event, typename... Parameters>
struct Relay<Event, void (*)(Parameters...)> {
  static void call(Parameters... parameters) {
    ompt_callback_t callback = nullptr;
    if (!registeredCallback(Event, &callback))
      return;
    std::tuple arguments(parameters...);
    if (callSite)
      std::get<sizeof...(Parameters) - 1>(arguments) = callSite;
    std::apply(reinterpret_cast<decltype(&call)>(callback), arguments);
  }
};

int getCallback(ompt_callbacks_t event, ompt_callback_t *callback) {
#define RELAY(name) std::pair(name, reinterpret_cast<ompt_callback_t>(&Relay<name, name##_t>::call))
  const std::pair<ompt_callbacks_t, ompt_callback_t> relays[] = {
      RELAY(ompt_callback_target),         RELAY(ompt_callback_target_emi),
      RELAY(ompt_callback_target_data_op), RELAY(ompt_callback_target_data_op_emi),
      RELAY(ompt_callback_target_map),     RELAY(ompt_callback_target_map_emi),
  };
#undef RELAY
  if (!registeredCallback(event, callback))
    return 0;
  for (const auto &[relayed, relay] : relays)
    if (relayed == event)
      *callback = relay;
  return 1;
}

ompt_interface_fn_t lookUp(const char *name) {
  return std::string_view(name) == "ompt_get_callback"
             ? reinterpret_cast<ompt_interface_fn_t>(&getCallback)
             : lookUpInLibomp(name);
}

/// libomptarget is never shut down, so it would not announce this.
void finalizeDevices() {
  ompt_callback_t callback = nullptr;
  if (registeredCallback(ompt_callback_device_finalize, &callback))
    for (const Gpu *gpu : Gpu::all())
      reinterpret_cast<ompt_callback_device_finalize_t>(callback)(gpu->device().ordinal());
}

/// libomp calls it only if there is a tool.
int initialize(ompt_function_lookup_t libomps, int hostNumber, ompt_data_t *data) {
  lookUpInLibomp = libomps;
  std::atexit(finalizeDevices);
  return initializeLibomptarget(lookUp, hostNumber, data);
}

void connect(ompt_start_tool_result_t *libomptarget) {
  initializeLibomptarget = std::exchange(libomptarget->initialize, initialize);
  ompt_libomp_connect(libomptarget);
}

} // namespace

CallSite::CallSite(const void *address) : outer_(std::exchange(callSite, address)) {}

CallSite::~CallSite() { callSite = outer_; }

void *findToolConnector(const char *name) {
  return std::string_view(name) == "ompt_libomp_connect" ? reinterpret_cast<void *>(&connect)
                                                         : nullptr;
}

} // namespace opencuda::openmp
