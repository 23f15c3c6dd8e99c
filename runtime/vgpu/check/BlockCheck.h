// The checks of one running block. Only the host thread that runs the block uses it.
#pragma once

#include "runtime/vgpu/check/LaunchCheck.h"
#include "runtime/vgpu/check/Stall.h"
#include "runtime/vgpu/exec/Block.h"

#include <random>

namespace opencuda::vgpu::check {

/// The engine's services, with the checks around them.
jit::Services checkedServices();

/// It is used for one block after another. Probes.h describes what compiled code calls.
class BlockCheck final : public Observation, public BlockObserver {
public:
  using ThreadState = jit::ThreadState;

  // BlockCheck.cpp
  BlockCheck(LaunchCheck &launch, Block &block);
  ~BlockCheck() override { end(); }
  static BlockCheck &of(const ThreadState &thread) {
    return static_cast<BlockCheck &>(*static_cast<Observation *>(thread.block->observation));
  }
  void begin(std::uint64_t position, jit::BlockState &state);
  void end();
  unsigned choose(std::uint32_t ready) override;
  DeviceAddress allocate(const ThreadState &thread, std::size_t bytes, std::size_t alignment);
  void free(const ThreadState &thread, DeviceAddress pointer);

  // Addresses.cpp
  void leaveBounds(const ThreadState &thread, const Site &at, std::uint64_t start,
                   std::uint64_t frame);
  std::uint32_t addFrame(const ThreadState &thread, std::uint64_t base, const Layout *layout,
                         std::size_t bytes, bool isWritten);
  void keepFrames(const ThreadState &thread, std::size_t count);
  void restoreStack(const ThreadState &thread, std::uint64_t top);

  // Accesses.cpp
  void access(const ThreadState &thread, const Site &at, std::uint64_t start);
  void useReads(const ThreadState &thread, const DeferredRead *reads, std::uint64_t due);
  void copy(const ThreadState &thread, const Site &read, std::uint64_t source, const Site &write,
            std::uint64_t target, std::size_t bytes);
  void fence(const ThreadState &thread, const Site &at);
  void print(const ThreadState &thread, DeviceAddress arguments);
  void use(const Site &at, Taint taint);

  // Waits.cpp
  void arrive(const ThreadState &thread, unsigned id, unsigned count);
  void joinCollective(const ThreadState &thread, Mask members, const std::uint32_t *words);
  void leaveCollective(const ThreadState &thread) { taints[0] = threads_[indexOf(thread)].taint; }
  void poll(ThreadState &thread, std::uint64_t seen, bool givesWay);
  void spin(ThreadState &thread, const Site &at, bool loopPolls);
  void passedBarrier(unsigned id, Mask warps) override;
  void passedCollective(unsigned warp, Mask lanes) override;
  void exited(const ThreadState &thread) override;
  void deadlocked() override;

private:
  /// In memory that nothing has written.
  static constexpr Taint neverWritten = computedBit;

  struct Frame {
    std::uint64_t base;
    std::size_t bytes;
    /// Null for a single variable.
    const Layout *layout;
    std::size_t firstTaint;
  };

  struct ThreadCheck {
    const Thread *engine = nullptr;
    std::vector<Frame> frames;
    /// One for each byte of the variables in `frames`.
    std::vector<Taint> taints;

    /// Its latest barrier or collective, and what it brought there.
    const Site *wait = nullptr;
    const Site *usersWait = nullptr;
    Mask members = 0;
    const std::uint32_t *words = nullptr;
    Taint taint = 0;
    /// Site::follows of all that it has done since.
    std::uint64_t follows = 0;

    std::array<std::uint64_t, 4> seen = {};
    std::uint8_t nextSeen = 0;
    std::uint8_t blankPolls = 0;
    bool spins = false;
  };

  /// The variable or allocation that an access is in, or is closest to.
  struct Object {
    enum Area { Nowhere, Global, Shared, Local, Unchecked } area = Nowhere;
    /// In the terms of the access's address.
    std::uint64_t begin = 0;
    std::size_t bytes = 0;
    Region *region = nullptr;
    const Layout::Variable *variable = nullptr;
    /// Of its first byte, in shared or local memory.
    Taint *taints = nullptr;

    bool mayBeShared() const { return area == Global || area == Shared; }
    bool holds(std::uint64_t start, std::size_t size) const {
      return start - begin < bytes && size <= bytes - (start - begin);
    }
  };

  /// Where a tainted value comes from.
  struct Origin {
    enum Cause : std::uint8_t {
      /// Padding, as far as anyone can tell. Only computing with it is a fault.
      PartOfAggregate,
      UnwrittenValue,
      UntouchedAllocation,
      AbsentLane,
    } cause;
    const Site *site;
    unsigned thread;
    std::size_t bytes;
    std::uint64_t address;
    Object object;
    RegionPointer keptAlive;
  };

  static unsigned indexOf(const ThreadState &thread) {
    return thread.warpid * jit::warpSize + thread.laneid;
  }

  // BlockCheck.cpp
  /// The site itself, unless it is in a library that the user's code has called.
  const Site &usersSite(unsigned thread, const Site &at) const {
    return *(at.inLibrary && callers[thread] ? callers[thread] : &at);
  }
  /// False from the second time on, which spares describing a fault for every thread.
  bool isFirst(Kind kind, const Site &at);
  Finding finding(Kind kind, unsigned thread, const Site &at, std::string what) const;
  void forgetPassingBounds();

  // Addresses.cpp
  /// Reports a bad access, and then gives an object that is Nowhere.
  Object locate(const ThreadState &thread, const Site &at, std::uint64_t start);
  Object inShared(std::uint64_t base, std::uint64_t start);
  Object inLocal(const ThreadState &thread, std::uint64_t start);
  Object inGlobal(const ThreadState &thread, const Site &at, std::uint64_t start);
  /// Empty if the region may be used.
  std::string objection(const Region &region, const Site &at) const;
  void reportStray(const ThreadState &thread, const Site &at, std::uint64_t start,
                   const Object &nearest);
  void reportAccess(const ThreadState &thread, const Site &at, const std::string &what,
                    std::string detail);
  static std::string describe(const Object &object, std::uint64_t start);
  static std::string describe(const Site &at);

  // Accesses.cpp
  std::uint64_t genericAddress(const Object &object, std::uint64_t start) const;
  void checkRaces(unsigned thread, const Site &at, std::uint64_t start, const Object &object);
  void reportRace(unsigned thread, const Site &at, const Record &other, std::string where);
  void readTaints(unsigned thread, const Site &at, std::uint64_t start, const Object &object);
  void writeTaints(const Site &at, std::uint64_t start, const Object &object);
  void writeGlobal(const Site &at, Region &region, std::uint64_t start, Taint taint);
  Taint addOrigin(const Origin &origin);
  const Origin &originOf(Taint taint) const { return origins_[taint / 2 - 1]; }
  Finding findingOf(const Origin &origin, const Site &user) const;

  // Waits.cpp
  void beginWait(const ThreadState &thread);
  void checkMeeting(unsigned first, unsigned other);
  void checkExited(unsigned waiter, unsigned warp, Mask expected);
  void shuffleTaints(unsigned warp, Mask lanes);
  std::vector<std::string> describeWaits() const;
  [[noreturn]] void reportEndlessPoll(const ThreadState &thread);

  LaunchCheck &launch_;
  Block &block_;
  std::uint64_t position_ = 0;
  jit::BlockState *state_ = nullptr;
  /// The engine's own, while the block runs in another.
  std::byte *engineWindow_ = nullptr;
  std::minstd_rand random_;
  std::vector<ThreadCheck> threads_;

  // By site.
  std::vector<Bounds> bounds_;
  std::vector<RegionPointer> regions_;
  std::vector<Kinds> reported_;
  /// The sites whose bounds end with the block, or at a call of free.
  std::vector<std::uint32_t> passingBounds_;

  std::vector<Taint> sharedTaints_;
  std::vector<Origin> origins_;
  std::map<std::pair<const Site *, Origin::Cause>, Taint> overflowOrigins_;

  Ordering ordering_;
  History sharedHistory_;

  /// By warp.
  std::array<Mask, jit::warpSize> alive_ = {};
  std::array<Mask, jit::warpSize> exited_ = {};
  std::array<Mask, jit::warpSize> waiting_ = {};
  /// The first thread at each barrier that waits for the whole block.
  std::array<std::optional<unsigned>, jit::barrierCount> firstArrival_;
  Stall stall_;
};

} // namespace opencuda::vgpu::check
