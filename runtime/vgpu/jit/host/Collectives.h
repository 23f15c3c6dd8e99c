// What the instructions that need a whole warp do, once all their lanes have arrived.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace opencuda::vgpu::jit {

inline constexpr unsigned warpSize = 32;
/// Enough for the operands of the largest matrix instruction.
inline constexpr unsigned maxCollectiveWords = 32;

/// Each lane's words: its inputs before the call, and its outputs after it.
using LaneWords = std::array<std::uint32_t *, warpSize>;

/// Only the lanes in `present` have words.
using Collective = void (*)(const LaneWords &words, std::uint32_t present, std::uint32_t config);

template <typename Visit> void forEachLane(std::uint32_t lanes, Visit &&visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(unsigned(std::countr_zero(lanes)));
}

enum class ShuffleMode { Up, Down, Butterfly, Index };
enum class Reduction { Add, And, Or, Xor, UnsignedMin, UnsignedMax, SignedMin, SignedMax };

/// Does nothing: the lanes only meet.
void converge(const LaneWords &words, std::uint32_t present, std::uint32_t config);
/// (value, lane, bounds) to (the other lane's value, whether that lane was in bounds).
void shuffle(const LaneWords &words, std::uint32_t present, std::uint32_t mode);
/// (0 or 1) to (the lanes that gave 1, the lanes present).
void ballot(const LaneWords &words, std::uint32_t present, std::uint32_t config);
/// (low word, high word) to (the lanes that gave the same, the lanes present).
void match(const LaneWords &words, std::uint32_t present, std::uint32_t config);
/// (value) to (the reduction of all values).
void reduce(const LaneWords &words, std::uint32_t present, std::uint32_t reduction);

} // namespace opencuda::vgpu::jit
