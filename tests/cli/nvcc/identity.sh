#!/usr/bin/env bash
# A source sees the macros that nvcc gives it with Clang as the host compiler, and none of those
# by which libraries know Clang's CUDA mode.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >identity.cu <<'END'
#include <stdio.h>
#include <cpuid.h>
#if defined(__CUDA__) != defined(OWN_MACROS) || defined(__NVPTX__) || defined(__PTX__) || \
    defined(__CLANG_RDC__) || defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
#error "Clang's CUDA mode shows"
#endif
#if defined(__USE_FAST_MATH__) || defined(__CUDA_PREC_DIV) || defined(QUALIFIERS) || \
    defined(TBL_SIZE) || defined(CURAND_VERSION) || defined(CUDA_VERSION)
#error "a macro of the headers that Clang reads shows"
#endif
#if !defined(__NVCC__) || !defined(__clang__) || !__NVCC_DIAG_PRAGMA_SUPPORT__ || \
    __CUDA_API_VER_MAJOR__ != __CUDACC_VER_MAJOR__
#error "one of nvcc's macros is missing"
#endif
#if defined(__CUDA_ARCH__) && \
    (!defined(__CUDA_ARCH_FEAT_SM90_ALL) || __CUDA_ARCH_FAMILY_SPECIFIC__ != 900)
#error "one of the architecture's macros is missing"
#endif
#ifdef OWN_MACROS
static_assert(__CUDA__ == 7 && THREAD_NUM == 5, "");
#else
constexpr int THREAD_NUM = 5;
#endif
__global__ void k(float *x) { x[THREAD_NUM] = sinf(*x); }
END
compiles() { succeeds opencuda-nvcc -gencode arch=compute_90a,code=sm_90a identity.cu "$@"; }

compiles -dc -use_fast_math
compiles -c --no-header-cache -D__CUDA__=7 -DTHREAD_NUM=5 -DOWN_MACROS
compiles -c --no-toolkit

# nvcc has no pass for target regions, and programs know ours by this macro.
cat >region.cu <<'END'
int main() {
  int onGpu = 0;
#pragma omp target map(onGpu)
  {
#ifdef __NVPTX__
    onGpu = 1;
#else
    onGpu = 0;
#endif
  }
  return !onGpu;
}
END
succeeds opencuda-nvcc -Xcompiler -fopenmp region.cu
succeeds ./a.out
