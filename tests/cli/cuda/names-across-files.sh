#!/usr/bin/env bash
# A C++ file names the kernels of a CUDA file, and two CUDA files use one variable of a header.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >part.cu <<'EOF'
struct Empty { __host__ __device__ Empty() {} int value; };
template <typename T> __device__ T global;
template <typename T> __constant__ T constant;
template <typename T> __managed__ T managed;
inline __device__ int inlineGlobal;
inline __constant__ int inlineConstant;
inline __managed__ int inlineManaged;

template <typename T> __global__ void instance(T *value) { *value = 3; }
static __global__ void sum(int *value) {
  *value = global<int> + global<Empty>.value + constant<int> + managed<int> + inlineGlobal +
           inlineConstant + inlineManaged;
}
void SET(int value) {
  cudaMemcpyToSymbol(global<int>, &value, sizeof value);
  cudaMemcpyToSymbol(global<Empty>, &value, sizeof value);
  cudaMemcpyToSymbol(constant<int>, &value, sizeof value);
  cudaMemcpyToSymbol(inlineGlobal, &value, sizeof value);
  cudaMemcpyToSymbol(inlineConstant, &value, sizeof value);
  managed<int> = inlineManaged = value;
}
int GET(int *value) {
  instance<<<1, 1>>>(value);
  sum<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  return *value;
}

#ifdef KERNELS
namespace space { __global__ void plain(int *value) { *value = 1; } }
extern "C" __global__ void unmangled(int *value) { *value = 2; }
template __global__ void instance(int *);
__global__ void twin(int *value) { *value = 4; }
void *addressOfPlain() { return (void *)space::plain; }
void *addressOfTwin() { return (void *)twin; }
#endif
EOF
cat >main.cpp <<'EOF'
#include <cuda_runtime.h>
#include <stdio.h>
namespace space { __global__ void plain(int *); }
extern "C" __global__ void unmangled(int *);
template <typename T> __global__ void instance(T *);
void twin(int *value) { *value = 5; }
void *addressOfPlain(), *addressOfTwin();
void setFirst(int), setSecond(int);
int getFirst(int *), getSecond(int *);
int main() {
  int *value;
  cudaMallocManaged(&value, sizeof(int));
  void *arguments[] = {&value};
  void *kernels[] = {(void *)space::plain, (void *)unmangled, (void *)instance<int>, addressOfTwin()};
  for (void *kernel : kernels) {
    cudaLaunchKernel(kernel, 1, 1, arguments, 0, 0);
    cudaDeviceSynchronize();
    printf("%d ", *value);
  }
  twin(value);
  printf("%d, same %d, ", *value, kernels[0] == addressOfPlain());
  setFirst(1);
  setSecond(10);
  const int first = getFirst(value);
  printf("sums %d %d\n", first, getSecond(value));
}
EOF
succeeds opencuda-nvcc -c main.cpp

# compile FLAG...
compile() {
  succeeds opencuda-nvcc "$@" -Xcompiler -fPIC -c -DSET=setFirst -DGET=getFirst -DKERNELS part.cu -o first.o
  succeeds opencuda-nvcc "$@" -Xcompiler -fPIC -c -DSET=setSecond -DGET=getSecond part.cu -o second.o
}

# run INPUT...
run() {
  succeeds opencuda main.o "$@" -o app
  succeeds ./app
}

compile
run first.o second.o
prints "1 2 3 4 5, same 1, sums 7 70"

# A library's kernel must not take the place of another library's host function.
succeeds opencuda -shared first.o second.o -o parts.so
succeeds nm --dynamic --demangle parts.so
omits " twin("

compile -device-entity-has-hidden-visibility=false
succeeds opencuda -shared first.o second.o -o parts.so
run "$PWD/parts.so"
prints "1 2 3 4 5, same 1, sums 7 70"

compile -rdc=true
run second.o first.o
prints "1 2 3 4 5, same 1, sums 70 70"
