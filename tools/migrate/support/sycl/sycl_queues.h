// The current device, and its in-order queues.
#pragma once

#include "sycl_status.h"

#include <list>
#include <mutex>
#include <vector>

namespace opencuda {

/// Null is the current device's default queue.
using queue_ptr = sycl::queue *;
using event_ptr = sycl::event *;

/// A queue waits for the default queue, and that for it, unless it is independent.
enum queue_flags { ordered = 0, independent = 1 };

namespace detail {

struct queue_state {
  sycl::queue queue;
  int device;
  bool is_ordered;
  /// Since they last met: it has had work, and the default queue has.
  bool is_ahead = false, is_behind = true;
};

struct platform_state {
  platform_state() {
    for (int device = 0; device < int(devices.size()); ++device)
      defaults.push_back(add_queue(device, false));
    scratch = sycl::malloc_host<char>(1, context);
  }

  queue_ptr add_queue(int device, bool is_ordered) {
    const auto rethrow = [](const sycl::exception_list &errors) {
      for (const std::exception_ptr &error : errors)
        std::rethrow_exception(error);
    };
    const sycl::property_list properties{sycl::property::queue::in_order(),
                                         sycl::property::queue::enable_profiling()};
    queues.push_back({{context, devices[device], rethrow, properties}, device, is_ordered});
    return &queues.back().queue;
  }

  /// SYCL has no empty command with a time stamp.
  sycl::event mark(sycl::queue &queue, const std::vector<sycl::event> &after = {}) {
    return queue.memset(scratch, 0, 1, after);
  }

  std::vector<sycl::device> devices = sycl::device().get_platform().get_devices(
      sycl::device().get_info<sycl::info::device::device_type>());
  sycl::context context{devices};
  std::list<queue_state> queues;
  std::vector<queue_ptr> defaults;
  char *scratch;
  std::mutex mutex;
};

/// Never destroyed, since the program's own globals may free memory as it ends.
inline platform_state &platform() {
  static platform_state &state = *new platform_state;
  static struct finisher {
    ~finisher() {
      for (queue_state &each : state.queues)
        each.queue.wait();
    }
  } at_exit;
  return state;
}

inline thread_local int current_device = 0;

} // namespace detail

inline int device_count() { return detail::platform().devices.size(); }
inline int current_device() { return detail::current_device; }

inline status select_device(int device) {
  if (device < 0 || device >= device_count())
    return detail::fail(invalid_device);
  detail::current_device = device;
  return success;
}

/// The queue to submit to, once it waits for all that must come first. Ask anew for each command.
inline sycl::queue &queue(queue_ptr stream = nullptr) {
  detail::platform_state &state = detail::platform();
  const std::lock_guard lock(state.mutex);
  sycl::queue &chosen = stream ? *stream : *state.defaults[current_device()];
  for (detail::queue_state &each : state.queues) {
    sycl::queue &main = *state.defaults[each.device];
    if (each.is_ordered && &chosen == &main) {
      if (std::exchange(each.is_ahead, false))
        state.mark(main, {state.mark(each.queue)});
      each.is_behind = true;
    } else if (each.is_ordered && &chosen == &each.queue) {
      if (std::exchange(each.is_behind, false))
        state.mark(each.queue, {state.mark(main)});
      each.is_ahead = true;
    }
  }
  return chosen;
}

inline queue_ptr create_queue(unsigned flags = ordered) {
  const std::lock_guard lock(detail::platform().mutex);
  return detail::platform().add_queue(current_device(), !(flags & independent));
}

inline status destroy_queue(queue_ptr stream) {
  if (!stream)
    return detail::fail(invalid_handle);
  const status result = SYCL_STATUS(stream->wait_and_throw());
  const std::lock_guard lock(detail::platform().mutex);
  detail::platform().queues.remove_if([&](const auto &each) { return &each.queue == stream; });
  return result;
}

/// For every queue of the current device.
inline status wait_for_device() {
  std::vector<sycl::queue> queues;
  {
    const std::lock_guard lock(detail::platform().mutex);
    for (const detail::queue_state &each : detail::platform().queues)
      if (each.device == current_device())
        queues.push_back(each.queue);
  }
  return SYCL_STATUS(for (sycl::queue &each : queues) each.wait_and_throw());
}

/// An event that completes with all that the queue holds now.
inline sycl::event mark(queue_ptr stream = nullptr) {
  return detail::platform().mark(queue(stream));
}

/// The queue's later commands wait for the event.
inline void depend_on(queue_ptr stream, const sycl::event &event) {
  detail::platform().mark(queue(stream), {event});
}

inline status progress_of(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
                 sycl::info::event_command_status::complete
             ? success
             : not_ready;
}

inline float milliseconds_between(const sycl::event &start, const sycl::event &stop) {
  using end = sycl::info::event_profiling::command_end;
  return std::int64_t(stop.get_profiling_info<end>() - start.get_profiling_info<end>()) * 1e-6;
}

template <typename Function, typename... Arguments>
void call_on_host(queue_ptr stream, Function function, Arguments... arguments) {
  queue(stream).submit([&](sycl::handler &cgh) { cgh.host_task([=] { function(arguments...); }); });
}

/// The callback also learns of its queue.
inline void add_callback(queue_ptr stream, void (*callback)(queue_ptr, status, void *),
                         void *data) {
  call_on_host(stream, callback, stream, success, data);
}

} // namespace opencuda
