// The host's end of what device code writes to stderr.
#pragma once

#include "offload/abi/ErrorStream.h"

#include <mutex>
#include <vector>

namespace opencuda::openmp {

/// Those of all the images on one device.
class ErrorStreams {
public:
  /// `memory` is host memory that the device can reach, with room for a stream.
  void add(void *memory);
  /// Prints the messages that are complete. Other kernels may still be writing.
  void print();

private:
  std::mutex mutex_;
  std::vector<device::ErrorStream *> streams_;
};

} // namespace opencuda::openmp
