// Switching between stacks, on x86-64.
#pragma once

namespace opencuda::vgpu {

/// A suspended fiber: its stack pointer, with its registers saved above that.
using Context = void *;

/// Saves the running fiber in `from`, and resumes `to`.
void switchFiber(Context *from, Context to);

/// Saves the running fiber in `from`, and calls `run(argument)`, which must not return, on the
/// stack that ends at `top`. That is aligned to 16 bytes.
void startFiber(Context *from, void *top, void (*run)(void *), void *argument);

} // namespace opencuda::vgpu
