// What checked code and the checker know of each other.
#pragma once

#include "runtime/vgpu/check/Site.h"
#include "runtime/vgpu/jit/Abi.h"

namespace opencuda::vgpu::check {

inline constexpr unsigned maxBlockThreads = 1024;

/// Goes with a value through registers and memory: 0, or else a note of the read of unwritten
/// memory that it comes from.
using Taint = std::uint32_t;
/// Set once the value has been computed with, and not merely moved.
inline constexpr Taint computedBit = 1;

/// The `count` aligned addresses from `first` at which a site's access is known to be right.
/// They are relative to the frame in local memory.
struct Bounds {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// A read that is checked for races only once its value is used.
struct DeferredRead {
  const Site *site;
  std::uint64_t address;
};

/// BlockState::observation points to one. Only `bounds` and `callers` outlast a thread's turn.
struct Observation {
  static constexpr unsigned maxTaints = 16;

  /// By Site::index.
  Bounds *bounds;
  /// The site of a wait, a poll or a call of a builtin, and the address that is polled.
  const Site *site;
  std::uint64_t address;
  /// Of the elements of an access, the arguments or the result of a call, or a collective's word.
  Taint taints[maxTaints];
  /// The deferred reads to check before the coming access, if that acquires anything.
  const DeferredRead *slots;
  std::uint64_t heldReads;
  /// What is about to be stored.
  alignas(8) std::byte stored[jit::maxAccessBytes];
  /// By thread: its latest call from the user's code, which stands for places in a library.
  const Site *callers[maxBlockThreads];
};

/// Each is called just before the instruction takes effect.
namespace probes {

using jit::ThreadState;

/// When the address is not within the site's bounds. `frame` is that of the running function.
void leaveBounds(ThreadState *, const Site *, std::uint64_t address, std::uint64_t frame);
void access(ThreadState *, const Site *, std::uint64_t address);
/// The sites describe 16 bytes of each side.
void copy(ThreadState *, const Site *read, std::uint64_t source, const Site *write,
          std::uint64_t target, std::uint32_t bytes);
/// A tainted value decides a branch, is an address, or is given to a builtin.
void use(ThreadState *, const Site *, Taint);
/// The values of some deferred reads are used. `due` has a bit for each of those in `slots`.
void useReads(ThreadState *, const DeferredRead *slots, std::uint64_t due);
void fence(ThreadState *, const Site *);
/// The thread goes round a loop that only a change in memory can end.
void spin(ThreadState *, const Site *, std::uint32_t loopPolls);

/// Both give the number of frames that the thread had before.
std::uint32_t addFrame(ThreadState *, std::uint64_t base, const Layout *);
/// A frame of one variable.
std::uint32_t addLocal(ThreadState *, std::uint64_t base, std::uint64_t bytes,
                       std::uint32_t isWritten);
void keepFrames(ThreadState *, std::uint32_t count);
void restoreStack(ThreadState *, std::uint64_t top);

} // namespace probes
} // namespace opencuda::vgpu::check
