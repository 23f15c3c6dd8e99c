#include "runtime/vgpu/exec/Fiber.h"

// The registers that a callee must preserve. All fibers share one floating-point mode.
#define SAVE_CONTEXT                                                                               \
  "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi);"

namespace opencuda::vgpu {

[[gnu::naked]] void switchFiber(Context *, Context) {
  asm(SAVE_CONTEXT "mov %rsi, %rsp;"
                   "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

// The null return address ends a debugger's backtrace.
[[gnu::naked]] void startFiber(Context *, void *, void (*)(void *), void *) {
  asm(SAVE_CONTEXT "mov %rsi, %rsp; mov %rcx, %rdi; push $0; jmp *%rdx");
}

} // namespace opencuda::vgpu
