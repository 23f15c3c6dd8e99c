// Why a module did not load or a launch did not finish.
#pragma once

#include <string>

namespace opencuda::vgpu {

enum class FaultKind {
  // Nothing has run.
  InvalidPtx,
  /// The kernel needs an instruction or a function that the virtual GPU lacks.
  Unsupported,
  OutOfMemory,

  // The kernel was stopped midway; on hardware these leave the context unusable.
  IllegalAddress,
  MisalignedAddress,
  IllegalInstruction,
  /// An indirect call to something that is not a function.
  InvalidProgramCounter,
  StackOverflow,
  Assert,
  Trap,
  Deadlock,
};

struct Fault {
  FaultKind kind;
  /// Names the kernel and the thread, or the line of PTX. It has no prefix and no final newline.
  std::string message;
};

} // namespace opencuda::vgpu
