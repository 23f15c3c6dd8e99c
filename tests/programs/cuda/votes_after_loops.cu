// Votes that warps reach by different ways: out of a loop, and through the cases of a switch.
#include "mirror.h"

/// A warp's threads agree on every branch, so each ballot is all or nothing.
__host__ __device__ unsigned votesFor(bool vote) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(~0U, vote);
#else
  return vote ? ~0U : 0;
#endif
}

__host__ __device__ unsigned walk(unsigned warp, unsigned sum) {
  for (unsigned round = 0; round < warp % 3 + 1; ++round) {
    sum = sum * 3 + votesFor(sum & 2);
    if (sum % 11 == 0)
      return 1;
  }
  switch (warp % 3) {
  case 0:
    if (sum % 7 == 0)
      return 2;
    sum = sum * 3 + warp;
    [[fallthrough]];
  case 1:
    sum = sum * 3 + (votesFor(sum % 37) == ~0U);
    [[fallthrough]];
  default:
    return sum * 3 + votesFor(sum & 2);
  }
}

// Where the warp's number is read from memory, nothing shows that its threads agree.
__global__ void vote(unsigned *values) {
  const unsigned warp = values[threadIdx.x];
  values[threadIdx.x] = walk(warp, warp * 5 + 1);
}

int main() {
  constexpr unsigned threads = 512;
  Mirror<unsigned> values(threads);
  for (unsigned thread = 0; thread < threads; ++thread)
    values[thread] = thread / 32;
  vote<<<1, threads>>>(values.upload());
  values.download();
  for (unsigned thread = 0; thread < threads; ++thread)
    CHECK(values[thread] == walk(thread / 32, thread / 32 * 5 + 1));
}
