// Keeps alive the helper threads on which libomp runs `nowait` constructs.
//
// When a thread that has used OpenMP ends, libomp 19 ends the helpers too, and crashes in the next
// such construct. So once there are helpers, libomp is not told that a thread of the program's own
// has ended. It then keeps its record of that thread until the process exits.

#include "runtime/openmp/Abi.h"
#include "runtime/openmp/ImportRedirect.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>

#include <memory>
#include <mutex>
#include <tuple>

/// Unlike most of libomp's entry points, it does not start libomp.
extern "C" std::int32_t __kmpc_global_num_threads(const void *location);

namespace opencuda::openmp {
namespace {

/// Keeps the helpers from starting while libomp forgets a thread.
std::mutex helpersMutex;
bool hasHelpers = false;
void (*forgetThread)(void *);
thread_local bool isLibompsOwn = false;

void endThread(void *record) {
  if (isLibompsOwn)
    return forgetThread(record);
  {
    const std::scoped_lock lock(helpersMutex);
    if (!hasHelpers)
      return forgetThread(record);
  }
  __kmpc_omp_taskwait(nullptr, __kmpc_global_thread_num(nullptr));
  // This hands the workers of the thread's parallel regions back to the pool.
  omp_set_num_threads(1);
}

/// libomp has one key, whose destructor tells it that a thread has ended.
int createKey(pthread_key_t *key, void (*destructor)(void *)) {
  forgetThread = destructor;
  return pthread_key_create(key, endThread);
}

/// libomp has one semaphore, on which the helpers wait.
int createSemaphore(sem_t *semaphore, int isShared, unsigned value) {
  const std::scoped_lock lock(helpersMutex);
  hasHelpers = true;
  return sem_init(semaphore, isShared, value);
}

struct Start {
  void *(*function)(void *);
  void *argument;
};

void *startThread(void *start) {
  isLibompsOwn = true;
  const auto [function, argument] = *std::unique_ptr<Start>(static_cast<Start *>(start));
  return function(argument);
}

int createThread(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                 void *argument) {
  auto *start = new Start{function, argument};
  const int error = pthread_create(thread, attributes, startThread, start);
  if (error)
    delete start;
  return error;
}

/// It comes before our other constructors, which may start libomp.
[[gnu::constructor(101)]] void watchThreads() {
  // If we are opened after libomp has started, it is too late to hear of threads that end. With no
  // helpers, a `nowait` construct is a task like any other.
  if (__kmpc_global_num_threads(nullptr) > 0)
    return kmp_set_defaults("LIBOMP_USE_HIDDEN_HELPER_TASK=0");
  void *libomp = libraryOf(reinterpret_cast<void *>(&__kmpc_omp_taskwait));
  // A libomp that does not work this way is left as it is.
  if (redirectImport(libomp, "sem_init", reinterpret_cast<void *>(&createSemaphore)) &&
      redirectImport(libomp, "pthread_create", reinterpret_cast<void *>(&createThread)))
    std::ignore =
        redirectImport(libomp, "pthread_key_create", reinterpret_cast<void *>(&createKey));
}

} // namespace
} // namespace opencuda::openmp
