// How device code writes to the host's stderr, which the driver's printf cannot reach.
#pragma once

#include <stdint.h>

namespace opencuda::device {

/// A ring of messages in host memory, one for each image that has `__opencuda_error_stream`.
/// Positions count words from the start of the program, and wrap. A message is a word with its
/// length in bytes, which is written last and is never zero, and then its text.
struct ErrorStream {
  static constexpr uint32_t capacity = 1U << 18;

  static constexpr uint32_t wordsFor(uint32_t bytes) { return 1 + (bytes + 3) / 4; }

  /// The host advances it once it has printed a message and zeroed its words.
  uint32_t printed;
  /// Set by a thread that found no room.
  uint32_t hasLostText;
  uint32_t words[capacity];
};

} // namespace opencuda::device
