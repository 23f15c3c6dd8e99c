// Runs the work of all streams, as a graph of tasks.
//
// A task is held back until someone waits for it or asks about it, or a short delay has passed.
// A program that forgets to synchronise therefore sees stale results nearly every time, and one
// that polls mapped memory still makes progress.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace opencuda::vgpu::api {

struct Task;
using TaskPointer = std::shared_ptr<Task>;

struct Task {
  /// Runs without the lock. A task with none is a marker, done as soon as its predecessors are.
  std::function<void()> work;
  /// The lowest number starts first.
  int priority = 0;
  bool released = false;
  bool done = false;
  std::chrono::steady_clock::time_point finishedAt;

  std::size_t unfinishedPredecessors = 0;
  std::vector<std::weak_ptr<Task>> predecessors;
  std::vector<TaskPointer> successors;
};

/// Every member needs the driver's lock.
class Scheduler {
public:
  TaskPointer submit(std::function<void()> work, int priority,
                     std::span<const TaskPointer> predecessors);

  /// Lets `task` start, and everything that it waits for.
  void release(const TaskPointer &task);

  /// Releases the lock meanwhile.
  void wait(TaskPointer task);

  /// From now on, only work that is waited for starts.
  void stopClock() { clockStopped_ = true; }

private:
  void makeReady(TaskPointer task);
  void staffWorkers();
  void run(const TaskPointer &task);
  void finish(const TaskPointer &task);
  void runWorker();
  void runClock();

  std::vector<TaskPointer> held_;
  std::multimap<int, TaskPointer> ready_;
  std::size_t workers_ = 0;
  std::size_t busyWorkers_ = 0;
  bool clockStarted_ = false;
  bool clockStopped_ = false;
  std::condition_variable_any taskHeld_;
  std::condition_variable_any taskReady_;
  std::condition_variable_any taskDone_;
};

Scheduler &scheduler();

} // namespace opencuda::vgpu::api
