// Runs a block in vector code: a fiber for each warp, which takes its turn as a thread would.
//
// To the block's barriers and queues, a strand is its lowest lane's Thread, with the other lanes
// in tow. The strands of one warp use the same stack, so one that must make room is copied aside.
#pragma once

#include "runtime/vgpu/exec/Block.h"

namespace opencuda::vgpu {

class Strands {
public:
  explicit Strands(Block &block) : block_(block) {}

  /// What vector code calls.
  static const jit::WarpServices &services();

  /// The memory that prepare() needs.
  static std::size_t stackBytes(const jit::CompiledKernel &code, unsigned warps);
  /// For a new launch or new code.
  void prepare(std::byte *stacks);
  /// For a new block.
  void reset();
  /// As the functions of Block.
  void run();
  void transfer(Context *from, Thread *next);
  [[noreturn]] void exitThread();
  /// After a bad access, makes the block's current thread the first that has made it.
  void findFaultyLane();
  /// Tells every lane the line that its strand waits at.
  void shareLines();

private:
  struct Warp {
    /// First, so that a service can find the rest.
    jit::WarpState state;
    Strands *owner;
    Mask all;
    std::byte *stackTop;
    /// The strand whose frames are on the stack, if any.
    Thread *resident;
    std::uint32_t words[jit::warpSize][jit::maxCollectiveWords];

    unsigned index() const { return state.first.warpid; }
  };

  using Rows = std::uint32_t (*)[jit::warpSize];

  // Strands.cpp
  static Warp &warpOf(jit::WarpState *state) { return *reinterpret_cast<Warp *>(state); }
  Thread &lowestOf(const Warp &warp, Mask lanes) {
    return block_.threadAt(warp.index(), std::countr_zero(lanes));
  }
  static void runInSequence(void *strands);
  static void runOnFiber(void *strands);
  /// Makes `lanes` the running strand.
  Thread &lead(Warp &warp, Mask lanes);
  /// Retires the lanes that have exited since the engine last looked.
  void settle(Warp &warp);
  /// Makes a strand of `leaving`, which is ready. Returns twice, as fork() does: true in that one.
  bool split(Warp &warp, Mask leaving);
  /// Splits off the other lanes, which have work to do elsewhere. In their strand it gives false.
  bool isolate(Warp &warp, Mask lanes);
  void saveStack(const Thread &strand);
  static void swapStacks(void *strands);

  // WarpServices.cpp
  void arrive(Warp &warp, Mask lanes, unsigned id, unsigned count, Mask votes, unsigned line,
              bool waits);
  void collective(Warp &warp, Mask lanes, jit::Collective collective,
                  const jit::CollectiveSite &site, Rows rows);
  void activeMask(Warp &warp, Mask lanes, unsigned site);
  void yield(Warp &warp, bool idle);
  void poll(Warp &warp, Mask lanes, std::uint64_t seen);
  void agree(Warp &warp, Mask lanes, const auto &valueOf);
  void extend(Warp &warp, std::uint32_t base, const std::int32_t *offsets, Mask group,
              bool isSigned);
  void callBuiltin(Warp &warp, Mask lanes, void *builtin,
                   const std::uint64_t (*rows)[jit::warpSize]);

  Block &block_;
  std::vector<Warp> warps_;
  Warp *running_ = nullptr;
  /// By thread: the frames of a strand that is not resident.
  std::vector<std::vector<std::byte>> savedStacks_;
  /// For work that cannot be done on a warp's stack, and the fiber that waits for it.
  std::byte *spareStackTop_ = nullptr;
  Context caller_ = nullptr;
  /// Whom that work is for.
  Thread *subject_ = nullptr;
};

} // namespace opencuda::vgpu
