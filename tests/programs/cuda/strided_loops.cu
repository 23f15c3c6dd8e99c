// The compiler unrolls grid-stride loops and widens small copies. Every trip count around the
// unrolling factor must give what the plain loop gives on the host.
#include "mirror.h"

constexpr int threads = 8, length = 80;

#define BOTH __host__ __device__ static

BOTH unsigned upwards(const unsigned *in, int first, int n, int stride) {
  unsigned hash = 0;
  for (int i = first; i < n; i += stride)
    hash = hash * 31 + in[i];
  return hash;
}

BOTH unsigned downwards(const unsigned *in, int first, int n, int stride) {
  unsigned hash = 0;
  long i = n - 1 - first;
  for (const long step = -stride; i >= 0; i += step)
    hash = hash * 31 + in[i];
  return hash + i;
}

/// A counter three steps past the end has wrapped, and is below the bound again.
BOTH unsigned nearWrapping(const unsigned *in, int first, int n, int stride) {
  unsigned hash = 0;
  for (unsigned i = first, step = unsigned(stride) << 27; i < unsigned(n) << 25; i += step)
    hash = hash * 31 + in[i >> 25];
  return hash;
}

using Loop = unsigned(const unsigned *, int, int, int);

template <Loop Run> __global__ void runLoop(unsigned *out, const unsigned *in, int stride) {
  out[blockIdx.x * threads + threadIdx.x] = Run(in, threadIdx.x, blockIdx.x, stride);
}

template <Loop Run> static void checkLoop(Mirror<unsigned> &in) {
  Mirror<unsigned> out(length * threads);
  runLoop<Run><<<length, threads>>>(out.device(), in.device(), threads);
  out.download();
  for (int i = 0; i < length * threads; ++i)
    CHECK_EQ(out[i], Run(&in[0], i % threads, i / threads, threads));
}

struct alignas(16) Record {
  unsigned words[12];
};

struct Odd {
  unsigned words[7];
};

template <typename T> __global__ void copy(T *__restrict__ out, const T *__restrict__ in, int n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = in[i];
}

template <typename T> static void checkCopy(Mirror<unsigned> &in, int count) {
  Mirror<unsigned> out(length);
  copy<<<1, 2>>>(reinterpret_cast<T *>(out.device()), reinterpret_cast<T *>(in.device()), count);
  out.download();
  for (size_t i = 0; i < length; ++i)
    CHECK_EQ(out[i], i * sizeof(unsigned) < count * sizeof(T) ? in[i] : 0);
}

int main() {
  Mirror<unsigned> in(length);
  for (int i = 0; i < length; ++i)
    in[i] = i * i + 1;
  in.upload();
  checkLoop<upwards>(in);
  checkLoop<downwards>(in);
  checkLoop<nearWrapping>(in);
  checkCopy<uint4>(in, 19);
  checkCopy<Record>(in, 5);
  checkCopy<Odd>(in, 11);
}
