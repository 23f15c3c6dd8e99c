// C's printf formats, with the digits that glibc gives.
#pragma once

#include <stdarg.h>
#include <stddef.h>

/// The body of a variadic function: `result` may use `arguments`, which are those after `last`.
#define RETURN_WITH_ARGUMENTS(last, result)                                                        \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  const int length = (result);                                                                     \
  va_end(arguments);                                                                               \
  return length

namespace opencuda::device {

/// As vsnprintf. `arguments` holds each at its own alignment, like the GPU's va_list and the
/// buffer of its vprintf.
int format(char *text, size_t capacity, const char *pattern, const void *arguments);

/// As vfprintf, to one of the two streams that the device has.
int print(const void *stream, const char *pattern, const void *arguments);

} // namespace opencuda::device
