// Read before every .cu file: what nvcc declares without being asked.
#pragma once

#include <__opencuda_macros.h>

#include <__opencuda_builtins.h>

#include <__opencuda_language.h>

#include <__opencuda_nvcc.h>

#include <__opencuda_macros.h>

// Some of the runtime's functions take other parameters in CUDA 12. Asking for the first symbol
// links those, and the second lets them refuse a mixture.
#ifndef __CUDA_ARCH__
#if CUDART_VERSION < 13000
asm(".globl __opencuda_cuda12");
#else
extern "C" {
__attribute__((weak, used, visibility("hidden"))) char __opencuda_cuda13;
}
#endif
#endif
