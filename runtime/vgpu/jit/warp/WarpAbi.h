// What vector code and the engine that runs it know of each other.
//
// One call of a kernel runs a whole warp. Where some lanes must wait while others could go on, the
// engine copies that call's stack, and each copy, a strand, goes on with a part of the lanes.
#pragma once

#include "runtime/vgpu/jit/Abi.h"

#include <compare>

namespace opencuda::vgpu::jit {

/// One bit for each lane.
using Lanes = std::uint32_t;

/// How %tid differs between the lanes of every warp of a block. A kernel is compiled for each.
struct LaneLayout {
  /// So many lanes in a row count up in x, and the rows count up in y. 0 if it is not that simple.
  unsigned width = 0;
  /// Whether %ntid.x is a multiple of that.
  bool wholeRows = false;

  static LaneLayout of(const std::array<unsigned, 3> &block) {
    const auto [x, y, z] = block;
    if (x % warpSize == 0 || y * z == 1)
      return {warpSize, x % warpSize == 0};
    if (warpSize % x == 0 && (z == 1 || x * y % warpSize == 0))
      return {x, true};
    return {};
  }

  auto operator<=>(const LaneLayout &) const = default;
};

/// It travels in one register.
struct AccessForm {
  Lanes lanes;
  /// Of each lane's access, all its elements together.
  std::uint16_t bytes;
  std::uint16_t shift;
};

/// Each lane's address is `base + (offsets[lane] << form.shift)`. Without offsets it is `base`.
struct LaneAccess {
  std::uint64_t base;
  const std::int32_t *offsets;
  AccessForm form;

  std::uint64_t addressOf(unsigned lane) const {
    return base + (offsets ? std::uint64_t(std::int64_t{offsets[lane]}) << form.shift : 0);
  }
};

/// Lanes that are not active load from shared memory too, up to this far outside the window.
inline constexpr std::size_t sharedMarginBytes = 4 * sharedWindowBytes;

inline constexpr std::size_t maxLocalAlign = 4096;

struct WarpServices;

struct WarpState {
  /// Of lane 0. Its stack limits are those of the local memory of all lanes, one after another.
  ThreadState first;
  /// The lanes of the running strand that have not exited, and those of the warp's other strands.
  Lanes live;
  Lanes elsewhere;
  /// The latest access that could fault, from which the engine finds the lane that did.
  LaneAccess access;
  /// What a service has answered.
  std::uint64_t answer;
  const WarpServices *services;
  /// The addresses that the code needs. It holds none itself, so that it can be kept on disk.
  const std::uint64_t *imports;
  std::uint32_t tids[3][warpSize];
};

struct CollectiveSite {
  std::uint32_t config;
  std::uint32_t inputs;
  std::uint32_t outputs;
  std::uint32_t line;
};

/// Between memory and `data`, which has a row of 32 values for each element of the access.
using Mover = void (*)(WarpState *, std::uint64_t base, const std::int32_t *offsets, AccessForm,
                       void *data);

inline constexpr unsigned maxBuiltinOperands = 8;
/// A prime, so that each place where a loop polls is the last one in turn.
inline constexpr unsigned pollsPerCall = 31;

/// Any service that waits may split the strand, so afterwards the code looks at `live` again.
struct WarpServices {
  const std::int64_t *regionOffsets;
  /// Calls `service` with the other arguments, and preserves all registers. For rare paths.
  void *callRarely;

  /// By the base 2 logarithms of an element's bytes and of the number of elements.
  Mover load[4][4];
  Mover store[4][4];
  /// For addresses that have no known base.
  void (*moveAnywhere)(WarpState *, Mover, const std::uint64_t *addresses, AccessForm, void *data);
  /// Faults if one of these 32-bit shared addresses is bad.
  void (*checkShared)(WarpState *, std::uint64_t base, const std::int32_t *offsets, AccessForm);
  /// Answers the 64-bit base that gives the lanes in `group` their 32-bit `base + offsets[lane]`,
  /// extended. If that sum wraps in only some of them, they part.
  void (*extend)(WarpState *, std::uint32_t base, const std::int32_t *offsets, Lanes group,
                 std::uint32_t isSigned);
  /// Answers the value that the lanes have. Those that have different ones part.
  void (*agree)(WarpState *, Lanes, const std::uint32_t *values);

  /// As in Services; `votes` are the lanes that vote. The first answers their number in the block.
  void (*barrierSync)(WarpState *, Lanes, std::uint32_t id, std::uint32_t count, Lanes votes,
                      std::uint32_t line);
  void (*barrierArrive)(WarpState *, Lanes, std::uint32_t id, std::uint32_t count,
                        std::uint32_t line);
  /// `rows` has each lane's mask, and then its inputs, which the outputs replace.
  void (*collective)(WarpState *, Lanes, Collective, const CollectiveSite *,
                     std::uint32_t (*rows)[warpSize]);
  /// Needed only by a warp of several strands, as the next is.
  void (*activeMask)(WarpState *, Lanes, std::uint32_t site);
  void (*yield)(WarpState *);
  /// The lanes have polled `pollsPerCall` times.
  void (*poll)(WarpState *, Lanes, std::uint64_t seen);
  /// `rows` has each lane's operands.
  void (*callBuiltin)(WarpState *, Lanes, void *builtin, const std::uint64_t (*rows)[warpSize]);
  /// Does not return.
  void (*stop)(WarpState *, Lanes, Stop why, std::uint32_t line);
};

} // namespace opencuda::vgpu::jit
