// A structure that holds a va_list has the host's layout on the device.
// flags: -O1
#include "on_device.h"

#include <stdarg.h>
#include <stdio.h>

struct Message {
  char level;
  va_list arguments;
  int line;
  union {
    va_list saved[2];
    char none;
  };
  short column = 7;
};

template <typename T> struct Holder {
  va_list arguments;
  T value;
};

static int lengthPlus(int extra, const char *pattern, ...) {
  Holder<int> holder = {{}, extra};
  va_start(holder.arguments, pattern);
  const int length = vsnprintf(nullptr, 0, pattern, holder.arguments);
  va_end(holder.arguments);
  return length + holder.value;
}

int main() {
  requireDevice();
  Message messages[2] = {};
  messages[1].line = 30;
  Holder<double> holder = {{}, 5};
  long size = 0;
#pragma omp target map(messages, holder, size)
  {
    const Message copy = messages[1];
    holder.value += copy.line + copy.column;
    messages[1].line = lengthPlus(39, "%d", 100);
    size = sizeof(Message);
  }
  CHECK_EQ(size, sizeof(Message));
  CHECK_EQ(holder.value, 42);
  CHECK_EQ(messages[1].line, 42);
}
