// What glibc's headers call under _FORTIFY_SOURCE. `room` is the size of the destination.
#include "runtime/device/Failure.h"
#include "runtime/device/Format.h"

using namespace opencuda::device;

extern "C" {
extern const void *const stdout;
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t limit);
char *strncpy(char *to, const char *from, size_t bytes);
char *strncat(char *to, const char *from, size_t limit);
}

namespace {

size_t within(size_t room, size_t bytes) {
  if (bytes > room)
    fail("buffer overflow detected");
  return bytes;
}

} // namespace

extern "C" {

void *__memcpy_chk(void *to, const void *from, size_t bytes, size_t room) {
  return __builtin_memcpy(to, from, within(room, bytes));
}

void *__memmove_chk(void *to, const void *from, size_t bytes, size_t room) {
  return __builtin_memmove(to, from, within(room, bytes));
}

void *__memset_chk(void *to, int value, size_t bytes, size_t room) {
  return __builtin_memset(to, value, within(room, bytes));
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
  return strncpy(to, from, within(room, strlen(from) + 1));
}

char *__stpcpy_chk(char *to, const char *from, size_t room) {
  return __strcpy_chk(to, from, room) + strlen(from);
}

char *__strncpy_chk(char *to, const char *from, size_t bytes, size_t room) {
  return strncpy(to, from, within(room, bytes));
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  within(room, strlen(to) + strnlen(from, limit) + 1);
  return strncat(to, from, limit);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, SIZE_MAX, room);
}

int __vsnprintf_chk(char *text, size_t capacity, int, size_t room, const char *pattern,
                    va_list arguments) {
  return format(text, within(room, capacity), pattern, arguments);
}

int __vsprintf_chk(char *text, int, size_t room, const char *pattern, va_list arguments) {
  const int length = format(text, room, pattern, arguments);
  within(room, size_t(length) + 1);
  return length;
}

int __vfprintf_chk(void *stream, int, const char *pattern, va_list arguments) {
  return print(stream, pattern, arguments);
}

int __snprintf_chk(char *text, size_t capacity, int, size_t room, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, format(text, within(room, capacity), pattern, arguments));
}

int __sprintf_chk(char *text, int level, size_t room, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, __vsprintf_chk(text, level, room, pattern, arguments));
}

int __fprintf_chk(void *stream, int, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, print(stream, pattern, arguments));
}

int __printf_chk(int, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, print(stdout, pattern, arguments));
}
}
