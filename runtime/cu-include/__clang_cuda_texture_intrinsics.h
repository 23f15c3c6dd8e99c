// Clang's header of this name takes two fifths of the time that all the CUDA headers do, and few
// files need it. The driver asks for it when device code turns out to call the stand-in below.
#pragma once

#ifdef __OPENCUDA_TEXTURES__
#include_next <__clang_cuda_texture_intrinsics.h>
#else
extern "C" __attribute__((device)) void __opencuda_needs_textures();
template <class... Operands>
static inline __attribute__((device)) void __opencuda_texture_call(const Operands &...) {
  __opencuda_needs_textures();
}
#define __nv_tex_surf_handler(...) ::__opencuda_texture_call(__VA_ARGS__)
#endif
