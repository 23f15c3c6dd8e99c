#!/usr/bin/env bash
# nvcc's options reach the code, from the command line and from option files.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >k.cu <<'END'
#include <cuda/std/array>
#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12
#error "nvcc's macros are missing"
#endif
__global__ void k(float *x) { x[0] = sinf(x[1]) / x[2] + cuda::std::array{x[3], x[4]}[0] * x[4]; }
#ifdef __CUDA_ARCH__
__global__ void add(float2 *sum) { atomicAdd(sum, float2{1, 2}); }
#endif
int main() {
  k<<<1, 1>>>(nullptr);
}
END
ptx() { succeeds opencuda-nvcc -arch=sm_90 -ptx k.cu -o - "$@"; }

ptx
prints div.rn.f32 fma.rn.f32 atom.add.v2.f32
printf -- '--use_fast_math\r\n-optf "more options.txt"\r\n' >options.txt
echo '--fmad false' >"more options.txt"
ptx --options-file options.txt
prints div.approx.ftz.f32 sin.approx
omits fma.rn

echo '-optf loop.txt' >loop.txt
fails opencuda-nvcc -optf loop.txt k.cu
prints "'loop.txt' without end"

mkdir kept
succeeds opencuda-nvcc -arch=sm_90 k.cu --keep --keep-dir kept -ccbin g++ -Xptxas -v
prints registers
[[ -s kept/k.cuda.sm_90.ptx && -s kept/k.cuda.sm_90.cubin ]] || fail "--keep kept: $(ls kept)"
succeeds readelf -d a.out
prints libopencuda-cudart

succeeds opencuda-nvcc -arch=sm_90 k.cu --cudart=nvidia
succeeds readelf -d a.out
omits libopencuda

fails opencuda-nvcc -ccbin no-such-compiler k.cu
prints "cannot run 'no-such-compiler'"

cat >small.cu <<'END'
__device__ float unused(float x) { return x + 1; }
__global__ void open(float *x) { x[0] = x[1] / x[2] + sqrtf(x[3]); }
__global__ void __launch_bounds__(64) bounded() {}
END
small() { succeeds opencuda-nvcc -arch=sm_90 -ptx small.cu -o - "$@"; }
small -prec-div=false -maxrregcount=32
prints div.full.f32 sqrt.rn.f32
prints_once ".maxnreg 32"
omits unused
small -prec-sqrt=false -keep-device-functions
prints div.rn.f32 sqrt.approx.f32 .visible\ .func _Z6unusedf

cat >run.cu <<'END'
#include <mpi.h>
#include <stdio.h>
extern "C" int fromC();
struct Unused {
  virtual void here();
  virtual void nowhere();
};
inline void Unused::here() {}
int main(int count, char **words) {
  int started = 1;
  MPI_Initialized(&started);
  printf("%d %s %s %d\n", count, words[1], words[2], started);
  return fromC();
}
END
echo 'int fromC(void) { return 7; }' >other.c
succeeds opencuda-nvcc -lib other.c -std=c++17 -arbin ar -Xarchive -U -o libother.a -time times.csv
grep -q '^other.c , .* ms$' times.csv || fail "-time wrote: $(cat times.csv)"
expect_status 7 opencuda-nvcc -ccbin mpicxx.mpich -run -run-args one,two run.cu libother.a
prints "3 one two 0"
succeeds opencuda-nvcc -clean run.cu
[[ ! -e a.out ]] || fail "-clean left a.out"
