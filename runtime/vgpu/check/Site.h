// What is known before a kernel runs about each instruction that the checker sees.
#pragma once

#include "runtime/vgpu/ptx/Type.h"

#include <cstdint>
#include <string>
#include <vector>

namespace opencuda::vgpu::check {

struct Place {
  /// Empty without line information, and `line` is then that of the PTX.
  std::string_view file;
  unsigned line = 0;

  bool operator==(const Place &) const = default;
  std::string text() const {
    return (file.empty() ? "PTX line " : std::string(file) + ":") + std::to_string(line);
  }
};

enum class Action : std::uint8_t { None, Read, Write, Update };

struct Site {
  Place place;
  /// No line of its function is the user's.
  bool inLibrary = false;
  /// Its position among those of the kernel.
  std::uint32_t index = 0;

  // An access.
  Action action = Action::None;
  ptx::Space space = ptx::Space::Generic;
  std::uint8_t elementBytes = 0;
  std::uint8_t elements = 1;
  /// A bit for each element that a compiler loads only to fill a vector.
  std::uint8_t unusedElements = 0;
  /// Atomic or volatile.
  bool strong = false;
  bool releases = false;
  /// It is atomic, or it orders, only within the block.
  bool blockScope = false;
  bool comparesAndSwaps = false;
  bool exchanges = false;
  /// It may cover more than the program asked for, as the word around an atomic byte does.
  bool widened = false;
  /// A load that the program may not have asked for, and whose races show later if it has.
  bool speculative = false;
  /// It looks like a piece of the copy of a structure, which may hold padding.
  bool inAggregate = false;

  // A barrier or a collective, or a call that leads to one.
  /// The whole block, or warp, must reach this very instruction.
  bool aligned = false;
  bool reduces = false;
  /// The instruction itself is in the kernel, and not in a function that may be called again.
  bool inKernel = false;
  bool inLoop = false;
  /// The first 64 of a kernel have a bit each.
  std::uint64_t bit = 0;

  /// The bits of those that can come before this instruction and cannot come after it.
  std::uint64_t follows = 0;

  std::size_t bytes() const { return elementBytes * elements; }
};

/// Variables that have been moved apart: a function's local ones, or a kernel's shared ones.
struct Layout {
  struct Variable {
    std::string_view name;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    /// Where it would be with no gaps.
    std::size_t packedOffset = 0;
  };

  /// In order.
  std::vector<Variable> variables;
  std::size_t bytes = 0;
  std::size_t packedBytes = 0;

  void append(std::string_view name, std::size_t offset, std::size_t size) {
    variables.push_back({name, offset, size, packedBytes});
    packedBytes += size;
    bytes = offset + size;
  }
};

} // namespace opencuda::vgpu::check
