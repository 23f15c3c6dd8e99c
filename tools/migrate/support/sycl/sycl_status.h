// SYCL's exceptions as status codes, for code that checks each call.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <utility>

/// Evaluates an expression, and gives the status that it ended with.
#define SYCL_STATUS(...) opencuda::status_of([&] { __VA_ARGS__; })

namespace opencuda {

/// The numbers and messages are those that the program had under CUDA.
enum status {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  insufficient_driver = 35,
  no_device = 100,
  invalid_device = 101,
  invalid_handle = 400,
  not_ready = 600,
  illegal_address = 700,
  out_of_resources = 701,
  assertion_failed = 710,
  launch_failure = 719,
  not_supported = 801,
  unknown_error = 999,
};

namespace detail {

inline thread_local status last_error = success;

inline std::pair<const char *, const char *> describe(status code) {
  static const struct {
    status code;
    const char *name, *message;
  } rows[] = {
      {success, "cudaSuccess", "no error"},
      {invalid_value, "cudaErrorInvalidValue", "invalid argument"},
      {out_of_memory, "cudaErrorMemoryAllocation", "out of memory"},
      {invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      {no_device, "cudaErrorNoDevice", "no SYCL device is detected"},
      {invalid_device, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {invalid_handle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      {not_ready, "cudaErrorNotReady", "device not ready"},
      {launch_failure, "cudaErrorLaunchFailure", "unspecified launch failure"},
      {not_supported, "cudaErrorNotSupported", "operation not supported"},
  };
  for (const auto &row : rows)
    if (row.code == code)
      return {row.name, row.message};
  return {"cudaErrorUnknown", "unknown error"};
}

inline status fail(status code) { return last_error = code; }

inline status status_for(const sycl::exception &error) {
  if (error.code() == sycl::errc::memory_allocation)
    return out_of_memory;
  // A status would lose the cause, and a program that checks none would go on in silence.
  std::fprintf(stderr, "SYCL error: %s\n", error.what());
  // Under CUDA the kernel would have run, so nothing in the program is ready for this.
  if (error.code() == sycl::errc::build || error.code() == sycl::errc::kernel_not_supported)
    std::abort();
  return error.code() == sycl::errc::invalid    ? invalid_value
         : error.code() == sycl::errc::nd_range ? invalid_configuration
         : error.code() == sycl::errc::kernel   ? launch_failure
                                                : unknown_error;
}

} // namespace detail

template <typename Action> status status_of(Action action) {
  try {
    action();
    return success;
  } catch (const sycl::exception &error) {
    return detail::fail(detail::status_for(error));
  }
}

inline status peek_last_error() { return detail::last_error; }
inline status take_last_error() { return std::exchange(detail::last_error, success); }
inline const char *status_name(status code) { return detail::describe(code).first; }
inline const char *status_message(status code) { return detail::describe(code).second; }

/// Stands where the program needs the user's hand.
[[noreturn]] inline status untranslated(const char *what) {
  std::fprintf(stderr, "%s has no translation to SYCL\n", what);
  std::abort();
}

} // namespace opencuda
