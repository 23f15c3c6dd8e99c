// Atomic operations on objects that no instruction covers, such as complex numbers.
// Clang calls libatomic's functions for them; their names are built in, hence the labels.
#include "runtime/device/Lock.h"

using namespace opencuda::device;

extern "C" int memcmp(const void *left, const void *right, size_t bytes);

void atomicLoad(size_t bytes, void *object, void *result, int) asm("__atomic_load");
void atomicStore(size_t bytes, void *object, void *value, int) asm("__atomic_store");
void atomicExchange(size_t bytes, void *object, void *value, void *result,
                    int) asm("__atomic_exchange");
bool atomicCompareExchange(size_t bytes, void *object, void *expected, void *desired, int,
                           int) asm("__atomic_compare_exchange");

namespace {

constexpr size_t lockCount = 1021;
SpinLock locks[lockCount];

class Guard {
public:
  Guard(void *object, int order)
      : lock_(locks[reinterpret_cast<uintptr_t>(object) / 8 % lockCount]) {
    // The lock acquires and releases, but has no place in the one order of all seq_cst operations.
    if (order == __ATOMIC_SEQ_CST)
      gpu::strongFence();
    lock_.lock();
  }
  ~Guard() { lock_.unlock(); }

private:
  SpinLock &lock_;
};

} // namespace

void atomicLoad(size_t bytes, void *object, void *result, int order) {
  Guard guard(object, order);
  __builtin_memcpy(result, object, bytes);
}

void atomicStore(size_t bytes, void *object, void *value, int order) {
  Guard guard(object, order);
  __builtin_memcpy(object, value, bytes);
}

void atomicExchange(size_t bytes, void *object, void *value, void *result, int order) {
  Guard guard(object, order);
  // Byte by byte, because `value` and `result` may be one buffer.
  for (size_t i = 0; i < bytes; ++i) {
    char old = static_cast<char *>(object)[i];
    static_cast<char *>(object)[i] = static_cast<char *>(value)[i];
    static_cast<char *>(result)[i] = old;
  }
}

bool atomicCompareExchange(size_t bytes, void *object, void *expected, void *desired, int order,
                           int failureOrder) {
  Guard guard(object, max(order, failureOrder));
  bool matches = memcmp(object, expected, bytes) == 0;
  __builtin_memcpy(matches ? object : expected, matches ? desired : object, bytes);
  return matches;
}
