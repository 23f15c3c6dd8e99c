// The functions that compiled kernels call.
#include "runtime/vgpu/exec/Block.h"
#include "runtime/vgpu/exec/Printf.h"
#include "runtime/vgpu/exec/Translation.h"

namespace opencuda::vgpu {
namespace {

using jit::ThreadState;
using Word = std::uint32_t;

Thread &threadOf(ThreadState *state) { return *static_cast<Thread *>(state); }
Block &blockOf(ThreadState *state) { return *threadOf(state).owner; }

Thread &waitingAt(ThreadState *state, Word line) {
  threadOf(state).line = line;
  return threadOf(state);
}

void vprintf(ThreadState *thread, int *result, const DeviceAddress *format,
             const DeviceAddress *arguments) {
  const Printed printed = formatPrintf(*format, *arguments);
  blockOf(thread).grid().print(printed.text);
  *result = printed.argumentCount;
}

void malloc(ThreadState *thread, DeviceAddress *result, const std::uint64_t *bytes) {
  Heap *heap = blockOf(thread).grid().config.heap;
  *result = heap ? heap->allocate(*bytes) : 0;
}

void alignedMalloc(ThreadState *thread, DeviceAddress *result, const std::uint64_t *bytes,
                   const std::uint64_t *alignment) {
  Heap *heap = blockOf(thread).grid().config.heap;
  *result = heap ? heap->allocate(*bytes, *alignment) : 0;
}

void free(ThreadState *thread, const DeviceAddress *address) {
  Block &block = blockOf(thread);
  Heap *heap = block.grid().config.heap;
  if (*address != 0 && !(heap && heap->release(*address)))
    block.abandon(
        block.faultHere(FaultKind::IllegalAddress,
                        "free of memory that malloc did not give, or that is free already"));
}

std::string bracketed(const Word (&xyz)[3]) {
  return "[" + std::to_string(xyz[0]) + "," + std::to_string(xyz[1]) + "," +
         std::to_string(xyz[2]) + "]";
}

/// The rest of the block runs on, so that each of its threads that fails is reported.
void assertFail(ThreadState *thread, const DeviceAddress *condition, const DeviceAddress *file,
                const Word *line, const DeviceAddress *function, const void *) {
  Block &block = blockOf(thread);
  {
    const std::string place = std::string(kernelString(*file)) + ":" + std::to_string(*line) + ": ";
    const std::string failure = std::string("Assertion `") + kernelString(*condition) + "` failed";
    block.grid().printAssertion(place + kernelString(*function) +
                                ": block: " + bracketed(thread->block->ctaid) +
                                ", thread: " + bracketed(thread->tid) + " " + failure + ".\n");
    block.grid().fail(block.faultHere(FaultKind::Assert, place + failure));
  }
  block.exitThread();
}

/// Whether the thread has read what it read last time.
bool isIdle(Thread &thread, std::uint64_t seen) {
  return seen != 0 && std::exchange(thread.lastSeen, seen) == seen;
}

void poll(ThreadState *state, std::uint64_t seen) {
  Thread &thread = threadOf(state);
  if (const bool idle = isIdle(thread, seen); idle || --thread.pollsLeft == 0)
    thread.owner->yield(thread, idle);
}

void collective(ThreadState *state, Word mask, jit::Collective collective, Word config, Word *words,
                Word line) {
  Thread &thread = waitingAt(state, line);
  thread.members = mask;
  thread.collective = collective;
  thread.config = config;
  thread.owner->joinCollective(thread, words);
}

void stop(ThreadState *thread, jit::Stop why, Word line) {
  // In the order of jit::Stop.
  constexpr std::pair<FaultKind, const char *> reasons[] = {
      {FaultKind::Trap, "trap"},
      {FaultKind::StackOverflow,
       "stack overflow; recurse less deeply, or raise the stack size limit"},
      {FaultKind::InvalidProgramCounter, "call through a pointer that is not to a device function "
                                         "of this module with such parameters"},
      {FaultKind::InvalidProgramCounter, "branch index out of range"},
      {FaultKind::IllegalAddress,
       "the texture or surface object does not exist, or is of another kind"},
      {FaultKind::IllegalAddress, "access outside a surface"},
  };
  const auto [kind, what] = reasons[unsigned(why)];
  blockOf(thread).abandon(blockOf(thread).faultHere(kind, what, line));
}

} // namespace

const jit::Services &services() {
  static const jit::Builtin builtins[] = {
      {"vprintf", 1, 2, reinterpret_cast<void *>(vprintf)},
      {"malloc", 1, 1, reinterpret_cast<void *>(malloc)},
      {"__cuda_syscall_aligned_malloc", 1, 2, reinterpret_cast<void *>(alignedMalloc)},
      {"free", 0, 1, reinterpret_cast<void *>(free)},
      {"__assertfail", 0, 5, reinterpret_cast<void *>(assertFail), true},
  };
  static const jit::Services table = {
      .regionOffsets = regionOffsets(),
      .builtins = builtins,
      .barrierSync =
          [](ThreadState *thread, Word id, Word count, Word vote, Word line) {
            return blockOf(thread).arrive(waitingAt(thread, line), id, count, vote, true);
          },
      .barrierArrive =
          [](ThreadState *thread, Word id, Word count, Word line) {
            blockOf(thread).arrive(waitingAt(thread, line), id, count, 0, false);
          },
      .collective = collective,
      .activeMask = [](ThreadState *thread,
                       Word site) { return blockOf(thread).activeMask(waitingAt(thread, site)); },
      .poll = poll,
      .yield =
          [](ThreadState *thread, std::uint64_t seen) {
            blockOf(thread).yield(threadOf(thread), isIdle(threadOf(thread), seen));
          },
      .exit = [](ThreadState *thread) { blockOf(thread).exitThread(); },
      .stop = stop,
  };
  return table;
}

} // namespace opencuda::vgpu
