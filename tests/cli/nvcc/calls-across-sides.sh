#!/usr/bin/env bash
# A call of the other side's function builds where nvcc builds it, and fails by name if it is reached.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >k.cu <<'END'
#include <array>
#include <vector>
struct Host { int operator()() const { return 1; } };
struct Device { __device__ int operator()() const { return 2; } };
__attribute__((const)) int declaredOnly();
#pragma nv_exec_check_disable
template <typename F> __host__ __device__ int call(F f) { return f(); }
inline __host__ __device__ int pick(char how, const std::vector<int> *v) {
  if (how == 'd') declaredOnly();
  return how == 'v' ? v->size() : how == 'h' ? call(Host()) : call(Device());
}
__global__ void k(char how, std::array<int, 2> two, int *out) { *out = pick(how, nullptr) + two[how == 'a' ? 2 : 0]; }
int main(int, char **words) {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  if (*words[1] == 'D') return call(Device());
  k<<<1, 1>>>(*words[1], {40}, out);
  return cudaDeviceSynchronize() || *out != 42 || call(Host()) != 1;
}
END
echo 'int declaredOnly() { return 0; }' >other.cpp
succeeds opencuda -arch=sm_90 -O2 -D_GLIBCXX_ASSERTIONS -Wno-unused-value k.cu other.cpp -o program
prints "k.cu:10:" "warning: the __host__ function 'size'" "warning: the __host__ function 'declaredOnly'"
omits "k.cu:7:"

succeeds ./program none
fails ./program host
prints "k.cu:3: Host::operator()" "device code calls no __host__ function"
fails ./program vector
prints "std::vector<int>::size"
fails ./program array
prints "__builtin_abort"
fails ./program Device
prints "k.cu:4: Device::operator()" "host code calls no __device__ function"

# Overloads by side remain, also where the host's is defined last or in another file.
cat >k.cu <<'END'
int last(), elsewhere();
__device__ int last() { return 1; }
__device__ int elsewhere() { return 20; }
int last() { return 300; }
extern __managed__ int total;
__global__ void k() { total += last() + elsewhere(); }
int main() {
  total += last() + elsewhere();
  k<<<1, 1>>>();
  return cudaDeviceSynchronize() || total != 54321;
}
END
echo '__managed__ int total = 50000; int elsewhere() { return 4000; }' >other.cu
succeeds opencuda -arch=sm_90 -fgpu-rdc k.cu other.cu -o program
succeeds ./program
