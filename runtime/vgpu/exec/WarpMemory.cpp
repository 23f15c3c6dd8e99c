#include "runtime/vgpu/exec/WarpMemory.h"

#include "runtime/vgpu/exec/Translation.h"

#include <atomic>
#include <cstring>
#include <immintrin.h>

#pragma clang attribute push([[gnu::target("avx2,bmi,bmi2")]], apply_to = function)

namespace opencuda::vgpu {
namespace {

using jit::AccessForm;
using jit::Lanes;
using jit::warpSize;
using jit::WarpState;
using Address = std::uint64_t;

constexpr Lanes allLanes = ~Lanes{0};
constexpr unsigned chunkLanes = 8;

/// jit/Abi.h explains the table.
std::byte *translate(const std::int64_t *table, Address address, Address bytes) {
  const Address entry = std::rotl(address, jit::regionBits) & ((bytes << jit::regionBits) - 1);
  return reinterpret_cast<std::byte *>(address + table[entry]);
}

void record(WarpState *warp, const jit::LaneAccess &access) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  warp->access = access;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

__m256i chunkAt(const void *words, unsigned index) {
  return _mm256_loadu_si256(static_cast<const __m256i *>(words) + index);
}

Lanes signsOf(__m256i words) { return _mm256_movemask_ps(_mm256_castsi256_ps(words)); }

/// Has the sign bit set in the words of those `lanes` that lie in the chunk.
__m256i maskOf(Lanes lanes, unsigned chunk) {
  return _mm256_sllv_epi32(_mm256_set1_epi32(int(lanes >> chunk * chunkLanes)),
                           _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
}

/// The lanes whose offset is `start + lane * step`, in the bits that `significant` has.
Lanes lanesInLine(const std::int32_t *offsets, int start, int step, int significant) {
  __m256i expected = _mm256_add_epi32(
      _mm256_set1_epi32(start),
      _mm256_setr_epi32(0, step, 2 * step, 3 * step, 4 * step, 5 * step, 6 * step, 7 * step));
  Lanes lanes = 0;
  for (unsigned chunk = 0; chunk < warpSize / chunkLanes; ++chunk) {
    const __m256i difference = _mm256_and_si256(_mm256_xor_si256(chunkAt(offsets, chunk), expected),
                                                _mm256_set1_epi32(significant));
    lanes |= signsOf(_mm256_cmpeq_epi32(difference, _mm256_setzero_si256())) << chunk * chunkLanes;
    expected = _mm256_add_epi32(expected, _mm256_set1_epi32(int(chunkLanes) * step));
  }
  return lanes;
}

template <typename Element, unsigned Count, bool Stores> struct Moves {
  static constexpr unsigned bytes = sizeof(Element) * Count;
  using Whole [[gnu::vector_size(bytes)]] = Element;

  /// A lane's elements move in one piece: CUB keeps a flag and its value in one.
  static void moveLane(std::byte *memory, Element *data, unsigned lane) {
    if constexpr (Count == 1) {
      auto &element = *reinterpret_cast<volatile Element *>(memory);
      if (Stores)
        element = data[lane];
      else
        data[lane] = element;
    } else if constexpr (Stores) {
      Whole whole;
      for (unsigned i = 0; i < Count; ++i)
        whole[i] = data[i * warpSize + lane];
      *reinterpret_cast<volatile Whole *>(memory) = whole;
    } else {
      const Whole whole = *reinterpret_cast<volatile Whole *>(memory);
      for (unsigned i = 0; i < Count; ++i)
        data[i * warpSize + lane] = whole[i];
    }
  }

  /// `memory` is where lane 0 would be. Returns whether there is a quick way.
  static bool moveContiguous(std::byte *memory, Element *data, Lanes lanes) {
    if (lanes == allLanes) {
      std::memcpy(Stores ? static_cast<void *>(memory) : data,
                  Stores ? static_cast<void *>(data) : memory, bytes * warpSize);
      return true;
    }
    if (bytes != 4 && bytes != 8)
      return false;
    // One bit for each word.
    Address words = bytes == 4 ? lanes : 3 * _pdep_u64(lanes, 0x5555'5555'5555'5555);
    for (unsigned chunk = 0; words != 0; ++chunk, words >>= chunkLanes) {
      auto *there = reinterpret_cast<__m256i *>(memory) + chunk;
      const auto present = std::uint8_t(words);
      if (present == 0)
        continue;
      if (!Stores) {
        _mm256_storeu_si256(
            reinterpret_cast<__m256i *>(data) + chunk,
            _mm256_maskload_epi32(reinterpret_cast<int *>(there), maskOf(present, 0)));
      } else if (present == 0xff) {
        _mm256_storeu_si256(there, chunkAt(data, chunk));
      } else {
        // Some CPUs take longer over a masked store.
        for (Lanes left = present; left != 0; left &= left - 1) {
          const unsigned at = 4 * (chunk * chunkLanes + std::countr_zero(left)) / bytes;
          moveLane(memory + at * bytes, data, at);
        }
      }
    }
    return true;
  }

  static void move(WarpState *warp, Address base, const std::int32_t *offsets, AccessForm form,
                   void *rows) {
    auto *data = static_cast<Element *>(rows);
    const jit::LaneAccess access = {base, offsets, form};
    record(warp, access);
    const Lanes lanes = form.lanes;
    const unsigned first = std::countr_zero(lanes);
    // The other lanes are too near to reach another kind of memory.
    const Address address = access.addressOf(first);
    std::byte *memory = translate(warp->services->regionOffsets, address, bytes);
    const int step = int(bytes >> form.shift);
    const bool isSingle = (lanes & (lanes - 1)) == 0;
    if (isSingle)
      return moveLane(memory, data, first);
    const auto start = int(std::uint32_t(offsets[first]) - first * step);
    if (Count == 1 && step != 0 && start < INT32_MAX - int(warpSize) * step &&
        (lanes & ~lanesInLine(offsets, start, step, -1)) == 0 &&
        moveContiguous(memory - first * bytes, data, lanes))
      return;
    if (step > 1)
      if (const Lanes misaligned = lanes & ~lanesInLine(offsets, offsets[first], 0, step - 1))
        return retryAccess(access, std::countr_zero(misaligned));

    std::byte *origin = memory - (address - base);
    const unsigned shift = form.shift;
    if (lanes == allLanes) {
#pragma clang loop unroll_count(8)
      for (unsigned lane = 0; lane < warpSize; ++lane)
        moveLane(origin + (std::int64_t{offsets[lane]} << shift), data, lane);
      return;
    }
    for (Lanes left = lanes; left != 0; left &= left - 1) {
      const unsigned lane = std::countr_zero(left);
      moveLane(origin + (std::int64_t{offsets[lane]} << shift), data, lane);
    }
  }
};

/// Mostly the addresses have the same upper half.
void moveAnywhere(WarpState *warp, jit::Mover move, const Address *addresses, AccessForm form,
                  void *data) {
  alignas(__m256i) std::int32_t lower[warpSize], upper[warpSize];
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    lower[lane] = std::int32_t(addresses[lane] ^ 1U << 31);
    upper[lane] = std::int32_t(addresses[lane] >> 32);
  }
  // A load may fill whole rows, so lanes that are far apart go one by one.
  const Lanes lanes = form.lanes;
  const bool areNear = (lanes & ~lanesInLine(upper, upper[std::countr_zero(lanes)], 0, -1)) == 0;
  for (Lanes left = lanes; left != 0; left &= ~form.lanes) {
    form.lanes = areNear ? left : left & -left;
    move(warp, Address(upper[std::countr_zero(left)]) << 32 | 1U << 31, lower, form, data);
  }
}

void checkShared(WarpState *warp, Address base, const std::int32_t *offsets, AccessForm form) {
  for (Lanes left = form.lanes; left != 0; left &= left - 1) {
    const std::uint32_t address = base + offsets[std::countr_zero(left)];
    if ((address & ~(jit::sharedWindowBytes - form.bytes)) == 0)
      continue;
    record(warp, {.form = {left & -left, 0, 0}});
    (void)*reinterpret_cast<volatile std::byte *>(jit::badSharedBase + address);
  }
}

template <typename Element, unsigned Count = 1> void addMovers(jit::WarpServices &services) {
  if constexpr (Count <= 8 && sizeof(Element) * Count <= jit::maxAccessBytes) {
    constexpr unsigned size = std::countr_zero(sizeof(Element)), count = std::countr_zero(Count);
    services.load[size][count] = Moves<Element, Count, false>::move;
    services.store[size][count] = Moves<Element, Count, true>::move;
    addMovers<Element, 2 * Count>(services);
  }
}

} // namespace

void addMemoryServices(jit::WarpServices &services) {
  services.regionOffsets = regionOffsets();
  services.moveAnywhere = moveAnywhere;
  services.checkShared = checkShared;
  addMovers<std::uint8_t>(services);
  addMovers<std::uint16_t>(services);
  addMovers<std::uint32_t>(services);
  addMovers<std::uint64_t>(services);
}

void retryAccess(const jit::LaneAccess &access, unsigned lane) {
  (void)*static_cast<volatile std::byte *>(
      translate(regionOffsets(), access.addressOf(lane), access.form.bytes));
}

} // namespace opencuda::vgpu

#pragma clang attribute pop
