#!/usr/bin/env bash
# What CUDA forbids, or OpenCUDA leaves out, is refused in words that say so.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

compile() { fails opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -c k.cu; }

cat >k.cu <<'END'
int main() {}
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
END
compile
prints "k.cu:3:" "dynamic parallelism"
fails opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -fgpu-rdc k.cu
prints "dynamic parallelism is not supported"

cat >k.cu <<'END'
struct Cell { int value = 1; };
__shared__ Cell outside;
__global__ void k(int *out) {
  __shared__ int count = 1;
  *out = count + outside.value;
}
END
compile
prints "k.cu:2:" "k.cu:4:" "a __shared__ variable cannot have an initialiser"

echo '__managed__ int total; int *address = &total;' >k.cu
compile
prints "the address of the __managed__ variable 'total' is not a constant"

cat >k.cu <<'END'
struct Types { using Item = int; };
template <class T> __global__ void k(int *out) { *out = T::Item + 1; }
template __global__ void k<Types>(int *);
END
compile
prints "k.cu:2:" "is used as a value"

cat >k.cu <<'END'
__global__ void k(int *out) { asm("add.u32 %0, %laneid, %1;" : "=r"(*out)); }
void host(int in) { asm("mov %0, %eax" : : "r"(in)); }
END
compile
prints "k.cu:1:" "invalid operand number" "k.cu:2:" "invalid % escape"

# Whether a function is for the device too is known only at the end of the file.
cat >k.cu <<'END'
int never(), later();
__global__ void k(int *out) { *out = never() + later(); }
int later() { return 1; }
END
compile
prints "k.cu:2:" "__host__ function 'never'" "__host__ function 'later'"

echo '__device__ int höhe; __global__ void größe() { ++höhe; }' >k.cu
compile
prints "'größe()' is not a name that PTX can hold" "'höhe'"
