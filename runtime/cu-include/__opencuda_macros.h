// We read headers before every source that nvcc does not, cuda.h among them. They use these names,
// so a macro from the command line, such as -DN=1024, is put aside for that long. This is included
// twice: the second time brings the macros back.
#ifndef __OPENCUDA_MACROS_ASIDE
#define __OPENCUDA_MACROS_ASIDE
#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("C")
#undef C
#pragma push_macro("MAT")
#undef MAT
#pragma push_macro("N")
#undef N
#pragma push_macro("V")
#undef V
#pragma push_macro("X")
#undef X
#pragma push_macro("X1")
#undef X1
#pragma push_macro("X2")
#undef X2
#pragma push_macro("Y")
#undef Y
// Clang's headers need this one, which opencuda-nvcc hides from the program.
#pragma push_macro("__CUDA__")
#undef __CUDA__
#define __CUDA__ 1
#else
#undef __OPENCUDA_MACROS_ASIDE
#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("C")
#pragma pop_macro("MAT")
#pragma pop_macro("N")
#pragma pop_macro("V")
#pragma pop_macro("X")
#pragma pop_macro("X1")
#pragma pop_macro("X2")
#pragma pop_macro("Y")
#pragma pop_macro("__CUDA__")
#endif
