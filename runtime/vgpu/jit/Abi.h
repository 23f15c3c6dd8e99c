// What compiled kernels and the engine that runs them know of each other.
#pragma once

#include "runtime/vgpu/jit/host/Collectives.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace opencuda::vgpu::jit {

class Translator;

/// Constant while a block runs. The 32-bit fields are special registers of the same names.
struct BlockState {
  std::uint32_t ctaid[3];
  std::uint32_t ntid[3];
  std::uint32_t nctaid[3];
  std::uint32_t smid;
  std::uint32_t nsmid;
  std::uint32_t gridid;
  std::uint32_t dynamicSmemSize;
  std::uint32_t totalSmemSize;
  std::uint32_t envreg[32];
  std::byte *shared;
  std::byte *parameters;
  /// For code that a Translator has made.
  void *observation;
};

/// Constant while a thread runs.
struct ThreadState {
  std::uint32_t tid[3];
  std::uint32_t laneid;
  std::uint32_t warpid;
  const BlockState *block;
  /// Local memory is the thread's stack, which must not grow below the limit.
  std::byte *stackLimit;
  std::byte *stackTop;
};

// A generic address is checked and translated without a branch. Rotated left, its region number
// falls in the low bits and its alignment bits above them; that indexes a table of offsets to add.
// A misaligned or absurd address lands in the unmapped rest of the table, and a region that
// kernels may not reach has an offset that leads to no memory.
inline constexpr unsigned regionShift = 36;
inline constexpr unsigned regionBits = 64 - regionShift;
inline constexpr unsigned maxAccessBytes = 32;

/// Shared addresses are offsets into a window of this size, which starts with a reserved part.
inline constexpr std::uint32_t sharedWindowBytes = 256 << 10;
inline constexpr std::uint32_t reservedSharedBytes = 1 << 10;
/// A shared address that is misaligned or outside the window is added to this, and so faults.
inline constexpr std::uint64_t badSharedBase = 0xffff'9000'0000'0000;

inline constexpr unsigned barrierCount = 16;

enum class Stop : std::uint32_t {
  Trap,
  StackOverflow,
  BadCallTarget,
  BadBranchIndex,
  BadTexture,
  OutsideSurface
};

/// A function that PTX may declare `.extern` and call. Like every compiled function, it takes the
/// thread, then a pointer to each result, then a pointer to each parameter.
struct Builtin {
  std::string_view name;
  unsigned results;
  unsigned parameters;
  void *address;
  bool endsThread = false;
};

/// The engine's entry points. `line` is the line of PTX, for reports.
struct Services {
  const std::int64_t *regionOffsets;
  std::span<const Builtin> builtins;

  /// `count` is 0 for the whole block. Returns the sum of the threads' `vote`s.
  std::uint32_t (*barrierSync)(ThreadState *, std::uint32_t id, std::uint32_t count,
                               std::uint32_t vote, std::uint32_t line);
  void (*barrierArrive)(ThreadState *, std::uint32_t id, std::uint32_t count, std::uint32_t line);
  /// Waits for the lanes in `mask`, then applies `collective` once to all their `words`.
  void (*collective)(ThreadState *, std::uint32_t mask, Collective collective, std::uint32_t config,
                     std::uint32_t *words, std::uint32_t line);
  /// Lanes at the same `site` converge; a lower site is earlier in the code.
  std::uint32_t (*activeMask)(ThreadState *, std::uint32_t site);
  /// The thread may be waiting for another. It is idle if `seen`, a digest of what it has
  /// just read, is the same as last time; 0 says nothing.
  void (*poll)(ThreadState *, std::uint64_t seen);
  /// The same, but the other threads always get a turn first.
  void (*yield)(ThreadState *, std::uint64_t seen);
  // These two do not return.
  void (*exit)(ThreadState *);
  void (*stop)(ThreadState *, Stop why, std::uint32_t line);

  /// Null for plain code.
  Translator *translator = nullptr;
  /// The code is never optimised, and a debugger is told of it.
  bool debuggable = false;
};

} // namespace opencuda::vgpu::jit
