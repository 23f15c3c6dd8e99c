// Runs the threads of one block, in turn, on one host thread.
//
// A thread runs until it ends or waits; then the lowest ready thread goes on. Only a thread that
// waits keeps a stack to itself, so a kernel that never synchronises switches no fibers.
// Strands.h describes how vector code runs in their place.
#pragma once

#include "runtime/vgpu/exec/Fiber.h"
#include "runtime/vgpu/exec/Grid.h"
#include "runtime/vgpu/exec/Observer.h"
#include "runtime/vgpu/jit/Compiler.h"

#include <utility>

namespace opencuda::vgpu {

/// One bit for each lane of a warp, or for each warp of a block.
using Mask = std::uint32_t;

/// How often a thread may poll, and find something new, before it gives way.
inline constexpr unsigned pollsPerTurn = 256;

/// Below a stack's limit, for the host functions that are called on it and for a signal's frame.
inline constexpr std::size_t hostStackBytes = 48 << 10;

class Strands;

struct Thread : jit::ThreadState {
  Block *owner;
  /// The lanes that run when it does: its own, or those of the strand that it leads.
  Mask lanes;
  /// Null until it has first given way.
  Context context;
  std::uint64_t lastSeen;
  unsigned pollsLeft;
  /// In vector code, by the same lanes as `members`.
  unsigned pollsMade;

  // What it waits for.
  unsigned line;
  /// Of a collective, or the result of activemask.
  Mask members;
  jit::Collective collective;
  std::uint32_t config;
};

/// A set of the threads of a block.
struct ThreadSet {
  Mask warps = 0;
  Mask lanes[32] = {};

  void add(unsigned warp, Mask added) {
    lanes[warp] |= added;
    warps |= Mask{added != 0} << warp;
  }
};

/// It can be used for one block after another, of any launch.
class Block {
public:
  enum class Status {
    /// Finished or failed.
    Ended,
    /// Its threads poll memory, and find it changing, or not.
    Busy,
    Idle,
  };

  Block();
  Block(const Block &) = delete;
  ~Block();

  /// Fails the grid if there is no memory for it.
  bool start(Grid &grid, std::uint64_t index);
  Status run();

  Grid &grid() const { return *grid_; }
  /// "block (1,0,0), thread (5,0,0)" and so on, for the running thread.
  Fault faultHere(FaultKind kind, const std::string &what, unsigned line = 0) const;

  // The rest is called on the running thread's stack.

  [[noreturn]] void exitThread();
  [[noreturn]] void abandon(Fault fault);
  /// Safe in a signal handler.
  [[noreturn]] void abandonAtAccess(std::uint64_t hostAddress);

  // Synchronisation.cpp; jit::Services describes them.
  std::uint32_t arrive(Thread &thread, unsigned id, unsigned count, unsigned vote, bool waits);
  void joinCollective(Thread &thread, std::uint32_t *words);
  Mask activeMask(Thread &thread);
  void yield(Thread &thread, bool idle);

private:
  friend class Strands;

  struct Warp {
    Mask alive = 0;
    /// Lanes in any of the waits below.
    Mask blocked = 0;
    Mask inCollective = 0;
    Mask converging = 0;
    Mask atBarrier[jit::barrierCount] = {};
    /// Of those at a barrier, the ones that only wait for the rest of their warp.
    Mask onlyArriving = 0;
    /// The barriers that some of its lanes have reached and others have not.
    Mask partlyArrived = 0;
    /// Those of its lanes at each barrier, and the sum of the last barrier that it passed.
    std::uint8_t votes[jit::barrierCount] = {};
    unsigned barrierResult = 0;
    /// How often its other lanes have given way while some were converging.
    unsigned yields = 0;
  };

  struct Barrier {
    /// In warps; 0 for all.
    unsigned expected = 0;
    unsigned arrived = 0;
    unsigned votes = 0;
    Mask waitingWarps = 0;
  };

  // Block.cpp
  bool prepare(Grid &grid, const jit::CompiledKernel &code);
  void shapeThreads(Dim3 shape);
  void resetScheduler();
  static void runInSequence(void *block);
  static void runOnFiber(void *block);
  void begin(Thread &thread, std::byte *stackTop);
  unsigned choose(Mask ready) {
    return observer_ ? observer_->choose(ready) : std::countr_zero(ready);
  }
  /// Null if none can go on.
  Thread *takeReady();
  /// Saves the running fiber in `from`, and goes on with `next`, or with run() if that is null.
  void transfer(Context *from, Thread *next);
  /// Returns when the thread is next chosen.
  void suspend(Thread &thread);
  [[noreturn]] void leaveFiber(Thread *next);
  [[noreturn]] void leaveBlock();

  // Synchronisation.cpp
  Thread &threadAt(unsigned warp, unsigned lane) { return threads_[warp * jit::warpSize + lane]; }
  void wake(unsigned warp, Mask lanes);
  void wait(Thread &thread);
  void retire(Thread &thread);
  void completeArrival(unsigned warp, unsigned id);
  void completeBarrier(unsigned id);
  void completeCollective(const Thread &member);
  /// Releases the lanes at the earliest activemask.
  void converge(unsigned warp);
  Fault describeDeadlock();

  Grid *grid_ = nullptr;
  std::uint64_t gridId_ = 0;
  const jit::CompiledKernel *code_ = nullptr;
  jit::BlockState state_ = {};
  BlockObserver *observer_ = nullptr;

  /// Shared memory, the parameters, and a stack for each thread.
  std::optional<DeviceAddress> memory_;
  std::size_t memoryBytes_ = 0;
  std::size_t stackBytes_ = 0;
  std::byte *stacks_ = nullptr;
  /// The tops of those not in use, and the top of the last that has ever been.
  std::vector<std::byte *> freeStacks_;
  std::byte *untouchedStacks_ = nullptr;

  std::vector<Thread> threads_;
  Dim3 shape_ = {};
  std::vector<Warp> warps_;
  /// For each warp, the operands of its collectives, which stay on the stacks of its lanes.
  std::vector<jit::LaneWords> exchanges_;
  Barrier barriers_[jit::barrierCount];
  /// The barriers with an arrival.
  Mask openBarriers_ = 0;
  unsigned liveWarps_ = 0;

  /// Runs vector code.
  std::unique_ptr<Strands> strands_;

  Thread *current_ = nullptr;
  ThreadSet ready_;
  /// They run when no thread is ready.
  ThreadSet yielded_;
  Context host_ = nullptr;
  unsigned yields_ = 0;
  unsigned idleYields_ = 0;
  bool abandoned_ = false;
  std::optional<std::uint64_t> badAccess_;
};

/// What compiled kernels call.
const jit::Services &services();

} // namespace opencuda::vgpu
