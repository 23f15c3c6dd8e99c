// The functions of string.h that need neither a locale nor hidden state.
#include "runtime/device/Gpu.h"

using Byte = unsigned char;

extern "C" {

int tolower(int character);

// The back end expands these three built-ins into loops.
void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
void *memset(void *to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

void *memmove(void *to, const void *from, size_t bytes) {
  return __builtin_memmove(to, from, bytes);
}

int memcmp(const void *left, const void *right, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    if (int difference = static_cast<const Byte *>(left)[i] - static_cast<const Byte *>(right)[i])
      return difference;
  return 0;
}

void *memchr(const void *memory, int wanted, size_t bytes) {
  for (const auto *byte = static_cast<const Byte *>(memory); bytes > 0; ++byte, --bytes)
    if (*byte == Byte(wanted))
      return const_cast<Byte *>(byte);
  return nullptr;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    ++length;
  return length;
}

size_t strlen(const char *text) { return strnlen(text, SIZE_MAX); }

int strncmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; ++i)
    if (left[i] != right[i] || !left[i])
      return Byte(left[i]) - Byte(right[i]);
  return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }

int strncasecmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; ++i)
    if (int difference = tolower(Byte(left[i])) - tolower(Byte(right[i])); difference || !left[i])
      return difference;
  return 0;
}

int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, SIZE_MAX); }

char *strcpy(char *to, const char *from) {
  return static_cast<char *>(memcpy(to, from, strlen(from) + 1));
}

char *stpcpy(char *to, const char *from) { return strcpy(to, from) + strlen(from); }

char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  auto *copy = static_cast<char *>(malloc(length + 1));
  if (copy)
    static_cast<char *>(memcpy(copy, text, length))[length] = '\0';
  return copy;
}

char *strdup(const char *text) { return strndup(text, SIZE_MAX); }

char *strncpy(char *to, const char *from, size_t bytes) {
  size_t length = strnlen(from, bytes);
  memset(to + length, 0, bytes - length);
  return static_cast<char *>(memcpy(to, from, length));
}

char *strncat(char *to, const char *from, size_t limit) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, limit);
  memcpy(end, from, length);
  end[length] = '\0';
  return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }

char *strchr(const char *text, int wanted) {
  return static_cast<char *>(memchr(text, wanted, strlen(text) + 1));
}

char *strrchr(const char *text, int wanted) {
  for (size_t end = strlen(text) + 1; end > 0; --end)
    if (text[end - 1] == char(wanted))
      return const_cast<char *>(text + end - 1);
  return nullptr;
}

char *strstr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; ++text)
    if (!*text)
      return nullptr;
  return const_cast<char *>(text);
}

size_t strspn(const char *text, const char *accepted) {
  size_t length = 0;
  while (text[length] && strchr(accepted, text[length]))
    ++length;
  return length;
}

size_t strcspn(const char *text, const char *rejected) {
  size_t length = 0;
  while (!strchr(rejected, text[length]))
    ++length;
  return length;
}

char *strpbrk(const char *text, const char *wanted) {
  text += strcspn(text, wanted);
  return *text ? const_cast<char *>(text) : nullptr;
}
}
