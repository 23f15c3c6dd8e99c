// Defines each function that __OPENCUDA_FORWARDED lists as a jump to the one in our runtime, whose
// path is __OPENCUDA_RUNTIME. A linker prefers these definitions to those in NVIDIA's runtime,
// which a build system may put on the line whatever the compiler says. See
// driver/nvcc/ToolkitView.h.
#pragma once
#pragma clang system_header

#if !defined(__CUDA_ARCH__) && defined(__cplusplus)
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

struct __opencuda_slot {
  void *target;
  const char *name;
};

// The dynamic linker would find our own definition again, so the library is asked by its handle.
extern "C" __attribute__((weak, used, visibility("hidden"))) void *
__opencuda_bind(__opencuda_slot *slot) {
  void *runtime = dlopen("libopencuda-cudart.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!runtime)
    runtime = dlopen(__OPENCUDA_RUNTIME, RTLD_NOW);
  void *target = runtime ? dlsym(runtime, slot->name) : runtime;
  if (!target) {
    fprintf(stderr, "opencuda: error: %s\n", dlerror());
    abort();
  }
  __atomic_store_n(&slot->target, target, __ATOMIC_RELEASE);
  return target;
}

// A slot is bound by the first call, which may come from another library's constructor. No function
// of the runtime takes a floating-point value, so only the integer registers are saved.
asm(".pushsection .text.opencuda_forward, \"ax\", @progbits\n"
    ".Lopencuda_first_call:\n"
    ".irp saved, rdi, rsi, rdx, rcx, r8, r9, r11\n"
    "  push %\\saved\n"
    ".endr\n"
    "  mov %r11, %rdi\n"
    "  call __opencuda_bind\n"
    ".irp saved, r11, r9, r8, rcx, rdx, rsi, rdi\n"
    "  pop %\\saved\n"
    ".endr\n"
    "  jmp *%rax\n"
    ".irp name, " __OPENCUDA_FORWARDED "\n"
    "  .weak \\name, __opencuda_forward_\\name\n"
    "  .type \\name, @function\n"
    "  .type __opencuda_forward_\\name, @function\n"
    "\\name:\n"
    "__opencuda_forward_\\name:\n"
    "  lea .Lopencuda_slot_\\name(%rip), %r11\n"
    "  jmp *(%r11)\n"
    "  .pushsection .data.opencuda_forward, \"aw\", @progbits\n"
    "  .balign 8\n"
    ".Lopencuda_slot_\\name: .quad .Lopencuda_first_call, . + 8\n"
    "  .asciz \"\\name\"\n"
    "  .popsection\n"
    ".endr\n"
    ".popsection");

#ifdef __OPENCUDA_NEEDED
extern "C" void __OPENCUDA_NEEDED();
__attribute__((used, retain)) static void (*const __opencuda_needed)() = __OPENCUDA_NEEDED;
#endif
#endif
