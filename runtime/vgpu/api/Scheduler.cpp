#include "runtime/vgpu/api/Scheduler.h"

#include "runtime/vgpu/api/Driver.h"

#include <thread>
#include <utility>

namespace opencuda::vgpu::api {
namespace {

/// A task is held for between one and two of these.
constexpr std::chrono::milliseconds tick{10};
/// As many streams run side by side as a GPU has hardware queues.
constexpr std::size_t maxWorkers = 32;

} // namespace

Scheduler &scheduler() {
  [[clang::no_destroy]] static Scheduler instance;
  return instance;
}

TaskPointer Scheduler::submit(std::function<void()> work, int priority,
                              std::span<const TaskPointer> predecessors) {
  auto task = std::make_shared<Task>();
  task->work = std::move(work);
  task->priority = priority;
  for (const TaskPointer &predecessor : predecessors) {
    if (!predecessor || predecessor->done)
      continue;
    predecessor->successors.push_back(task);
    task->predecessors.push_back(predecessor);
    ++task->unfinishedPredecessors;
  }

  if (task->work) {
    if (!std::exchange(clockStarted_, true))
      std::thread(&Scheduler::runClock, this).detach();
    held_.push_back(task);
    taskHeld_.notify_one();
  } else if (!task->unfinishedPredecessors) {
    finish(task);
  }
  return task;
}

void Scheduler::release(const TaskPointer &task) {
  std::vector<TaskPointer> pending = {task};
  while (!pending.empty()) {
    const TaskPointer next = std::move(pending.back());
    pending.pop_back();
    if (!next || next->done || std::exchange(next->released, true))
      continue;
    for (const auto &predecessor : std::exchange(next->predecessors, {}))
      pending.push_back(predecessor.lock());
    if (!next->unfinishedPredecessors)
      makeReady(next);
  }
  staffWorkers();
}

void Scheduler::wait(TaskPointer task) {
  if (!task || task->done)
    return;
  // Running it here saves two thread switches, which would dwarf a small copy.
  if (!task->released && !task->unfinishedPredecessors) {
    task->released = true;
    run(task);
    staffWorkers();
    return;
  }
  release(task);
  taskDone_.wait(driverMutex(), [task = std::move(task)] { return task->done; });
}

void Scheduler::makeReady(TaskPointer task) {
  const int priority = task->priority;
  ready_.emplace(priority, std::move(task));
}

/// Every ready task gets a thread, as one may be what a running kernel or host function waits for.
void Scheduler::staffWorkers() {
  for (; workers_ < std::min(busyWorkers_ + ready_.size(), maxWorkers); ++workers_)
    std::thread(&Scheduler::runWorker, this).detach();
  if (!ready_.empty())
    taskReady_.notify_one();
}

void Scheduler::run(const TaskPointer &task) {
  unlocked(std::ref(task->work));
  task->work = nullptr;
  finish(task);
}

void Scheduler::finish(const TaskPointer &task) {
  const auto now = std::chrono::steady_clock::now();
  std::vector<TaskPointer> finished = {task};
  while (!finished.empty()) {
    const TaskPointer next = std::move(finished.back());
    finished.pop_back();
    next->done = true;
    next->finishedAt = now;
    next->predecessors.clear();
    for (TaskPointer &successor : std::exchange(next->successors, {})) {
      if (--successor->unfinishedPredecessors)
        continue;
      if (!successor->work)
        finished.push_back(std::move(successor));
      else if (successor->released)
        makeReady(std::move(successor));
    }
  }
  taskDone_.notify_all();
}

void Scheduler::runWorker() {
  const std::lock_guard lock(driverMutex());
  for (;;) {
    taskReady_.wait(driverMutex(), [&] { return !ready_.empty(); });
    const TaskPointer task = std::move(ready_.extract(ready_.begin()).mapped());
    ++busyWorkers_;
    staffWorkers();
    run(task);
    --busyWorkers_;
  }
}

void Scheduler::runClock() {
  const std::lock_guard lock(driverMutex());
  for (;;) {
    taskHeld_.wait(driverMutex(), [&] { return !held_.empty(); });
    std::vector<TaskPointer> due = std::exchange(held_, {});
    unlocked([] { std::this_thread::sleep_for(tick); });
    if (clockStopped_) {
      // These still own what is waited for later.
      held_.insert(held_.end(), due.begin(), due.end());
      return;
    }
    for (const TaskPointer &task : due)
      release(task);
  }
}

} // namespace opencuda::vgpu::api
