// The ways in which a program ends itself.
#include "runtime/device/Failure.h"

using namespace opencuda::device;

namespace {

constexpr int32_t warningSeverity = 1;

} // namespace

extern "C" {

[[noreturn]] void __assert_fail(const char *condition, const char *file, unsigned line,
                                const char *function) {
  __assertfail(condition, file, line, function, 1);
  __builtin_trap();
}

[[noreturn]] void abort() { fail("abort() was called"); }
[[noreturn]] void exit(int) { fail("exit() was called inside a target region"); }

/// `#pragma omp error at(execution)`
void __kmpc_error(void *, int32_t severity, const char *message) {
  if (!message)
    message = "an error directive was reached";
  if (severity != warningSeverity)
    fail(message);
  vprintf("OpenMP warning: %s\n", static_cast<void *>(&message));
}
}
