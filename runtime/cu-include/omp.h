// With -fopenmp, the pass for CUDA kernels defines _OPENMP but ignores the directives. From
// OpenMP 5.0 on, <omp.h> needs them, so that pass reads it as 4.5.
#pragma once

#ifdef __OPENCUDA_IGNORES_OPENMP__
#pragma push_macro("_OPENMP")
#undef _OPENMP
#define _OPENMP 201511
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
#else
#include_next <omp.h>
#endif
