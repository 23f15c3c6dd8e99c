// The functions of stdio.h that format text, or write it to stdout or stderr.
#include "offload/abi/ErrorStream.h"
#include "runtime/device/Failure.h"
#include "runtime/device/Format.h"

using namespace opencuda::device;

namespace {

enum Stream : char { Output, Errors };
/// Only their addresses matter.
const Stream streams[] = {Output, Errors};

/// Where the next message to stderr starts.
uint32_t reservedWords;

} // namespace

extern "C" {

/// Points into the host's memory.
[[gnu::visibility("protected")]] volatile ErrorStream *__opencuda_error_stream;

[[gnu::visibility("hidden")]] extern const void *const stdout = &streams[Output];
[[gnu::visibility("hidden")]] extern const void *const stderr = &streams[Errors];

size_t strlen(const char *text);
}

namespace {

/// `text` must have a null character at `length`, and may have others.
void writeToOutput(const char *text, size_t length) {
  for (const char *end = text + length;;) {
    vprintf("%s", static_cast<void *>(&text));
    text += strlen(text);
    if (text++ == end)
      return;
    int null = 0;
    vprintf("%c", &null);
  }
}

/// A thread cannot wait for room, as the host reads only once a kernel has ended.
bool writeToErrors(volatile ErrorStream &stream, const char *text, uint32_t length) {
  const uint32_t words = ErrorStream::wordsFor(length);
  uint32_t start;
  do {
    const uint32_t printed = stream.printed;
    gpu::systemFence();
    start = gpu::load(reservedWords);
    if (start - printed + words > ErrorStream::capacity) {
      gpu::store(const_cast<uint32_t &>(stream.hasLostText), 1U);
      return false;
    }
  } while (!gpu::compareExchange(reservedWords, start, start + words));

#pragma nounroll
  for (uint32_t done = 0; done < length; done += sizeof(uint32_t)) {
    uint32_t word = 0;
    __builtin_memcpy(&word, text + done, min<size_t>(length - done, sizeof word));
    stream.words[(start + 1 + done / sizeof word) % ErrorStream::capacity] = word;
  }
  gpu::systemFence();
  stream.words[start % ErrorStream::capacity] = length;
  gpu::systemFence();
  return true;
}

/// Hands `write` the whole text in one piece, so that those of different threads do not mix.
/// `compose` acts as snprintf.
template <typename Compose, typename Write>
ALWAYS_INLINE int writeComposed(Compose compose, Write write) {
  char onStack[128];
  const int length = compose(onStack, sizeof onStack);
  if (length <= 0)
    return length;
  char *text = onStack;
  if (size_t(length) >= sizeof onStack) {
    text = static_cast<char *>(malloc(size_t(length) + 1));
    if (!text)
      return -1;
    compose(text, size_t(length) + 1);
  }
  const bool isWritten = write(text, length);
  if (text != onStack)
    free(text);
  return isWritten ? length : -1;
}

[[gnu::noinline]] bool writeTo(const void *stream, const char *text, int length) {
  if (stream == stderr)
    return writeToErrors(*__opencuda_error_stream, text, length);
  if (stream != stdout)
    fail("a target region can write only to its own stdout and stderr, not to a FILE of the host");
  writeToOutput(text, length);
  return true;
}

[[gnu::noinline]] bool writeBytes(const void *stream, const char *bytes, size_t count) {
  const auto copy = [=](char *text, size_t capacity) {
    if (count < capacity)
      static_cast<char *>(__builtin_memcpy(text, bytes, count))[count] = '\0';
    return count > INT32_MAX ? -1 : int(count);
  };
  return writeComposed(copy,
                       [=](char *text, int length) { return writeTo(stream, text, length); }) >= 0;
}

} // namespace

[[gnu::noinline]] int opencuda::device::print(const void *stream, const char *pattern,
                                              const void *arguments) {
  return writeComposed(
      [=](char *text, size_t capacity) { return format(text, capacity, pattern, arguments); },
      [=](char *text, int length) { return writeTo(stream, text, length); });
}

extern "C" {

/// Codegen calls it for a printf that the driver would get wrong. It is linked after the rest of
/// the runtime, so it must use none of the runtime's variables.
int __opencuda_vprintf(const char *pattern, void *arguments) {
  return writeComposed(
      [=](char *text, size_t capacity) { return format(text, capacity, pattern, arguments); },
      [](char *text, int length) { return writeToOutput(text, length), true; });
}

int vsnprintf(char *text, size_t capacity, const char *pattern, va_list arguments) {
  return format(text, capacity, pattern, arguments);
}

int vsprintf(char *text, const char *pattern, va_list arguments) {
  return format(text, SIZE_MAX, pattern, arguments);
}

int vfprintf(void *stream, const char *pattern, va_list arguments) {
  return print(stream, pattern, arguments);
}

int snprintf(char *text, size_t capacity, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, format(text, capacity, pattern, arguments));
}

int sprintf(char *text, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, format(text, SIZE_MAX, pattern, arguments));
}

int fprintf(void *stream, const char *pattern, ...) {
  RETURN_WITH_ARGUMENTS(pattern, print(stream, pattern, arguments));
}

size_t fwrite(const void *items, size_t size, size_t count, void *stream) {
  return size > 0 && writeBytes(stream, static_cast<const char *>(items), size * count) ? count : 0;
}

int fputs(const char *text, void *stream) {
  return writeBytes(stream, text, strlen(text)) ? 1 : -1;
}

int puts(const char *text) { return vprintf("%s\n", static_cast<void *>(&text)); }

int putchar(int character) {
  vprintf("%c", &character);
  return static_cast<unsigned char>(character);
}

int fputc(int character, void *stream) {
  if (stream == stdout)
    return putchar(character);
  const char text[] = {char(character), '\0'};
  return writeTo(stream, text, 1) ? static_cast<unsigned char>(character) : -1;
}

int putc(int character, void *stream) { return fputc(character, stream); }

/// The device holds nothing back: the host has both streams' text when the region ends.
int fflush(void *) { return 0; }
}
