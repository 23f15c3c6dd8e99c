#include "runtime/vgpu/jit/host/Collectives.h"

#include <algorithm>
#include <optional>

namespace opencuda::vgpu::jit {
namespace {

using Word = std::uint32_t;

/// Nothing if the lane that it asks for is out of bounds.
std::optional<int> sourceLane(ShuffleMode mode, int lane, Word laneOperand, Word bounds) {
  const int offset = int(laneOperand & 31);
  const int segmentMask = int(bounds >> 8 & 31);
  const int first = lane & segmentMask;
  const int limit = first | (int(bounds & 31) & ~segmentMask);
  if (mode == ShuffleMode::Up)
    return lane - offset >= limit ? std::optional(lane - offset) : std::nullopt;
  const int source = mode == ShuffleMode::Down        ? lane + offset
                     : mode == ShuffleMode::Butterfly ? lane ^ offset
                                                      : first | (offset & ~segmentMask);
  return source <= limit ? std::optional(source) : std::nullopt;
}

Word combine(Reduction reduction, Word a, Word b) {
  switch (reduction) {
  case Reduction::Add:
    return a + b;
  case Reduction::And:
    return a & b;
  case Reduction::Or:
    return a | b;
  case Reduction::Xor:
    return a ^ b;
  case Reduction::UnsignedMin:
    return std::min(a, b);
  case Reduction::UnsignedMax:
    return std::max(a, b);
  case Reduction::SignedMin:
    return std::min(std::int32_t(a), std::int32_t(b));
  default:
    return std::max(std::int32_t(a), std::int32_t(b));
  }
}

} // namespace

void converge(const LaneWords &, Word, Word) {}

void shuffle(const LaneWords &words, Word present, Word mode) {
  // PTX leaves the value of an absent lane undefined.
  Word values[warpSize] = {};
  forEachLane(present, [&](unsigned lane) { values[lane] = words[lane][0]; });
  forEachLane(present, [&](unsigned lane) {
    Word *mine = words[lane];
    const std::optional<int> source = sourceLane(ShuffleMode(mode), int(lane), mine[1], mine[2]);
    mine[0] = values[source.value_or(lane)];
    mine[1] = source.has_value();
  });
}

void ballot(const LaneWords &words, Word present, Word) {
  Word ayes = 0;
  forEachLane(present, [&](unsigned lane) { ayes |= words[lane][0] << lane; });
  forEachLane(present, [&](unsigned lane) {
    words[lane][0] = ayes;
    words[lane][1] = present;
  });
}

void match(const LaneWords &words, Word present, Word) {
  for (Word left = present; left != 0;) {
    const Word *first = words[std::countr_zero(left)];
    Word same = 0;
    forEachLane(left, [&](unsigned lane) {
      same |= Word{words[lane][0] == first[0] && words[lane][1] == first[1]} << lane;
    });
    forEachLane(same, [&](unsigned lane) {
      words[lane][0] = same;
      words[lane][1] = present;
    });
    left &= ~same;
  }
}

void reduce(const LaneWords &words, Word present, Word reduction) {
  Word result = words[std::countr_zero(present)][0];
  forEachLane(present & (present - 1), [&](unsigned lane) {
    result = combine(Reduction(reduction), result, words[lane][0]);
  });
  forEachLane(present, [&](unsigned lane) { words[lane][0] = result; });
}

} // namespace opencuda::vgpu::jit
