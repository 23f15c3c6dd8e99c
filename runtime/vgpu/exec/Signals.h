// Turns a kernel's bad access into a fault of its launch, and leaves every other crash alone.
#pragma once

namespace opencuda::vgpu {

class Block;

/// While one exists, SIGSEGV and SIGBUS on this thread abandon `block`.
class AccessGuard {
public:
  explicit AccessGuard(Block &block);
  ~AccessGuard();
};

/// Installs the handlers unless that has been done.
void catchBadAccesses();

} // namespace opencuda::vgpu
