// Each kernel but the last has one thing that the device tree cannot hold.
#include <array>
#include <cooperative_groups.h>

struct Animal {
  __device__ virtual int legs() const { return 4; }
};
struct Flags {
  unsigned low : 3;
};
struct Guard {
  int *count;
  __device__ ~Guard() { ++*count; }
};
struct Buffer {
  int items[2];
  int *next;
  __device__ Buffer() : items{}, next(items) {}
};
__device__ int elsewhere(int);

__global__ void assembly(int *out) { asm("mov.u32 %0, %%laneid;" : "=r"(*out)); }
__global__ void dispatch(int *out) { *out = Animal().legs(); }
__global__ void indirect(int *out, int (*function)(int)) { *out = function(1); }
__global__ void bitFields(int *out, const Flags *flags) { *out = flags->low; }
__global__ void destructor(int *out) { const Guard guard{out}; }
__global__ void selfPointer(int *out) { *out = *Buffer().next; }
__global__ void libraryType(int *out, std::array<int, 2> pair) { *out = pair[0]; }
__global__ void gridSync() { cooperative_groups::this_grid().sync(); }
__global__ void undefined(int *out) { *out = elsewhere(1); }
__global__ void jump(int *out) {
again:
  if (++*out < 9)
    goto again;
}

__global__ void unharmed(int *out) { *out = 42; }
