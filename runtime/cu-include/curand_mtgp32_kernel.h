// cuRAND's header of this name declares blockDim and threadIdx again, with types that Clang's do
// not have. Clang therefore reads it before every source, whose own THREAD_NUM or TBL_SIZE then
// loses to cuRAND's macro. Here it is read only when the program asks for it.
#ifndef __OPENCUDA_MACROS_ASIDE
#pragma push_macro("dim3")
#pragma push_macro("uint3")
#undef dim3
#undef uint3
#define dim3 __typeof__(::blockDim)
#define uint3 __typeof__(::threadIdx)
#include_next <curand_mtgp32_kernel.h>
#pragma pop_macro("dim3")
#pragma pop_macro("uint3")
#endif
