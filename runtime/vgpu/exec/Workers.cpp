#include "runtime/vgpu/exec/Workers.h"

#include <algorithm>
#include <condition_variable>
#include <sched.h>
#include <thread>
#include <vector>

namespace opencuda::vgpu {
namespace {

struct Job {
  const std::function<void()> &work;
  unsigned wanted;
  unsigned running = 0;
};

class Pool {
public:
  /// Its threads are detached, and outlive everything that exit() destroys.
  static Pool &instance() {
    [[clang::no_destroy]] static Pool pool;
    return pool;
  }

  void run(Job &job) {
    const unsigned wanted = job.wanted;
    std::unique_lock lock(mutex_);
    jobs_.push_back(&job);
    lock.unlock();
    for (unsigned i = 0; i < wanted; ++i)
      posted_.notify_one();
    job.work();
    lock.lock();
    std::erase(jobs_, &job);
    finished_.wait(lock, [&] { return job.running == 0; });
  }

private:
  Pool() {
    for (unsigned i = 1; i < coreCount(); ++i)
      std::thread([this] { serve(); }).detach();
  }

  void serve() {
    pthread_setname_np(pthread_self(), "opencuda-vgpu");
    std::unique_lock lock(mutex_);
    while (true) {
      posted_.wait(lock, [&] { return !jobs_.empty(); });
      Job &job = *jobs_.front();
      if (--job.wanted == 0)
        std::erase(jobs_, &job);
      ++job.running;
      lock.unlock();
      job.work();
      lock.lock();
      if (--job.running == 0)
        finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::vector<Job *> jobs_;
};

} // namespace

unsigned coreCount() {
  static const unsigned count = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? unsigned(CPU_COUNT(&cores))
                                                           : std::thread::hardware_concurrency();
  }();
  return count;
}

void shareWork(const std::function<void()> &work, std::uint64_t helpers) {
  Job job{work, unsigned(std::min<std::uint64_t>(helpers, coreCount() - 1))};
  if (job.wanted == 0)
    work();
  else
    Pool::instance().run(job);
}

} // namespace opencuda::vgpu
