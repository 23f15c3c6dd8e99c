// Explicit tasks. Each runs to its end where it is created, which meets every dependence and
// leaves nothing for `taskwait` or `taskgroup` to wait for. So a task can live in its creator's
// frame: codegen reserves the storage, and names the task's function in each call that runs it.
#include "runtime/device/Thread.h"

namespace opencuda::device {

/// One variable of a task reduction, as Clang describes it.
struct ReductionItem {
  /// Where the contributions are to end up: with the `task` modifier, this thread's own copy.
  void *target;
  void *original;
  size_t bytes;
  void *functions[3];
  uint32_t flags;
};

struct TaskCopy {
  const TaskCopy *outer;
  void *copy;
  void *variable;
};
static_assert(sizeof(TaskCopy) == taskCopyRecordBytes);

} // namespace opencuda::device

using namespace opencuda::device;

namespace {

struct Task;
using Routine = int32_t (*)(int32_t thread, Task *task);
/// Constructs a taskloop task's private variables from those of the pattern.
using Duplicate = void (*)(Task *task, Task *pattern, int32_t hasLast);

/// The part that Clang's code knows. Loop bounds and private variables follow it.
struct Task {
  void *shareds;
  Routine routine;
  int32_t part;
  Routine destructors;
};

constexpr uint32_t finalFlag = 1U << 1;
constexpr uint32_t destructorsFlag = 1U << 3;

struct Header {
  TaskState creator;
  size_t storageBytes;
  uint32_t flags;
  /// An untied task ends each of its parts by submitting itself again.
  bool hasNextPart;
};
static_assert(sizeof(Header) <= taskHeaderBytes);

template <typename T> T *offsetBy(T *pointer, ptrdiff_t bytes) {
  return reinterpret_cast<T *>(reinterpret_cast<char *>(pointer) + bytes);
}

Header &headerOf(Task *task) {
  return *reinterpret_cast<Header *>(offsetBy(task, -ptrdiff_t{taskHeaderBytes}));
}

void begin(Task *task) {
  Header &header = headerOf(task);
  header.creator = self.region.task;
  self.region.task.isExplicit = true;
  self.region.task.isFinal |= (header.flags & finalFlag) != 0;
}

ALWAYS_INLINE inline void runRemainingParts(Task *task, Routine routine) {
  while (headerOf(task).hasNextPart) {
    headerOf(task).hasNextPart = false;
    routine(gpu::threadIndex(), task);
  }
}

void destroy(Task *task) {
  if (headerOf(task).flags & destructorsFlag)
    task->destructors(gpu::threadIndex(), task);
}

enum class Division : int32_t { Unspecified, ByGrainSize, ByTaskCount };

/// The size of a taskloop's next task, of `tasks` that are to share `left` iterations.
uint64_t nextTaskSize(uint64_t left, uint64_t tasks) { return (left + tasks - 1) / tasks; }

uint64_t taskCount(uint64_t iterations, Division division, uint64_t amount, bool isStrict) {
  amount = max<uint64_t>(amount, 1);
  if (division == Division::ByTaskCount)
    return min(amount, iterations);
  if (division == Division::ByGrainSize)
    return isStrict ? nextTaskSize(iterations, amount) : max<uint64_t>(iterations / amount, 1);
  return 1;
}

} // namespace

extern "C" {

ALWAYS_INLINE Task *__opencuda_omp_make_task(char *storage, uint32_t flags, size_t taskBytes,
                                             size_t sharedsBytes) {
  auto *task = reinterpret_cast<Task *>(storage + taskHeaderBytes);
  headerOf(task) = {.storageBytes = taskStorageBytes(taskBytes, sharedsBytes), .flags = flags};
  task->shareds = storage + taskStorageBytes(taskBytes, 0);
  task->part = 0;
  return task;
}

/// The caller of this pair runs the first part itself, as it does under `if(0)`.
void __kmpc_omp_task_begin_if0(void *, int32_t, Task *task) { begin(task); }

ALWAYS_INLINE void __opencuda_omp_finish_task(Task *task, Routine routine) {
  runRemainingParts(task, routine);
  destroy(task);
  self.region.task = headerOf(task).creator;
}

ALWAYS_INLINE void __opencuda_omp_run_task(Task *task, Routine routine) {
  begin(task);
  headerOf(task).hasNextPart = true;
  __opencuda_omp_finish_task(task, routine);
}

/// Codegen leaves only the calls in which an untied task submits itself.
int32_t __kmpc_omp_task(void *, int32_t, Task *task) {
  headerOf(task).hasNextPart = true;
  return 0;
}

/// Each task is a copy of `pattern`, made in the storage that codegen leaves free behind it.
/// `lower` and `upper` point into the pattern.
ALWAYS_INLINE void __opencuda_omp_run_taskloop(Task *pattern, Routine routine, uint64_t *lower,
                                               uint64_t *upper, Division division, uint64_t amount,
                                               int32_t isStrict, Duplicate duplicate) {
  size_t bytes = headerOf(pattern).storageBytes;
  Task *task = offsetBy(pattern, bytes);
  uint64_t next = *lower;
  uint64_t left = int64_t(*upper - next) < 0 ? 0 : *upper - next + 1;
  for (uint64_t tasks = taskCount(left, division, amount, isStrict); left > 0; --tasks) {
    uint64_t size = isStrict && division == Division::ByGrainSize ? min(amount, left)
                                                                  : nextTaskSize(left, tasks);
    __builtin_memcpy(&headerOf(task), &headerOf(pattern), bytes);
    *offsetBy(lower, bytes) = next;
    *offsetBy(upper, bytes) = next + size - 1;
    next += size;
    left -= size;
    if (duplicate)
      duplicate(task, pattern, left == 0);
    __opencuda_omp_run_task(task, routine);
  }
  destroy(pattern);
}

int32_t __kmpc_omp_taskwait(void *, int32_t) { return 0; }
int32_t __kmpc_omp_taskyield(void *, int32_t, int32_t) { return 0; }
void __kmpc_omp_taskwait_deps_51(void *, int32_t, int32_t, void *, int32_t, void *, int32_t) {}
void __kmpc_taskgroup(void *, int32_t) {}
void __kmpc_end_taskgroup(void *, int32_t) {}
int32_t __kmpc_omp_reg_task_with_affinity(void *, int32_t, Task *, int32_t, void *) { return 0; }

// A task group's tasks all run on its own thread, one after another, so they share one copy of
// each variable, which codegen makes. With the `task` modifier they use the thread's own copy.

void __opencuda_omp_add_task_copy(TaskCopy *record, void *copy, void *variable) {
  *record = {self.region.taskCopies, copy, variable};
  self.region.taskCopies = record;
}

void __opencuda_omp_drop_task_copy() { self.region.taskCopies = self.region.taskCopies->outer; }

ALWAYS_INLINE size_t *__opencuda_omp_reduction_length() { return &self.reductionLength; }

void *__kmpc_taskred_init(int32_t, int32_t, ReductionItem *items) { return items; }

void *__kmpc_taskred_modifier_init(void *, int32_t, int32_t, int32_t count, ReductionItem *items) {
  self.region.taskReductions = items;
  self.region.taskReductionCount = count;
  return items;
}

void __kmpc_task_reduction_modifier_fini(void *, int32_t, int32_t) {
  self.region.taskReductionCount = 0;
}

void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *variable) {
  for (const TaskCopy *record = self.region.taskCopies; record; record = record->outer)
    if (record->variable == variable)
      return record->copy;
  for (uint32_t i = 0; i < self.region.taskReductionCount; ++i)
    if (self.region.taskReductions[i].original == variable)
      return self.region.taskReductions[i].target;
  return variable;
}

int omp_in_final() { return self.region.task.isFinal; }
int omp_in_explicit_task() { return self.region.task.isExplicit; }
int omp_get_max_task_priority() { return __opencuda_omp_settings.maxTaskPriority; }
}
