// Shuffles, votes and matches, in whole warps and in divergent parts of them.
// flags:
// flags: -G
#include "mirror.h"

struct Lane {
  int broadcast, scan, down, butterfly, segment, all, any, divergent;
  unsigned ballot, match;
  double wide;
};

__global__ void exchange(Lane *lanes) {
  constexpr unsigned everyone = ~0u, odd = 0xaaaaaaaa;
  int lane = threadIdx.x % warpSize, value = threadIdx.x * 10;
  Lane &out = lanes[threadIdx.x];
  out.broadcast = __shfl_sync(everyone, value, 5);
  out.down = __shfl_down_sync(everyone, value, 3);
  out.butterfly = __shfl_xor_sync(everyone, value, 9);
  out.segment = __shfl_sync(everyone, value, 2, 8);
  out.wide = __shfl_xor_sync(everyone, value + 0.125, 1);
  out.all = __all_sync(everyone, threadIdx.x < 40);
  out.any = __any_sync(everyone, threadIdx.x == 40);
  out.ballot = __ballot_sync(everyone, lane % 4 == 1);
  out.match = __match_any_sync(everyone, lane / 8);
  out.scan = lane;
  for (int distance = 1; distance < warpSize; distance *= 2) {
    int below = __shfl_up_sync(everyone, out.scan, distance);
    if (lane >= distance)
      out.scan += below;
  }
  if (lane % 2)
    out.divergent = __shfl_sync(odd, value, 31);
  else
    out.divergent = -__shfl_sync(~odd, value, 4);
  __syncwarp();
}

int main() {
  constexpr int threads = 64;
  Mirror<Lane> lanes(threads);
  exchange<<<1, threads>>>(lanes.device());
  lanes.download();
  for (int id = 0; id < threads; ++id) {
    int lane = id % 32, first = id - lane;
    const Lane &got = lanes[id];
    CHECK_EQ(got.broadcast, (first + 5) * 10);
    CHECK_EQ(got.down, (lane < 29 ? id + 3 : id) * 10);
    CHECK_EQ(got.butterfly, (id ^ 9) * 10);
    CHECK_EQ(got.segment, (id / 8 * 8 + 2) * 10);
    CHECK_NEAR(got.wide, (id ^ 1) * 10 + 0.125, 0);
    CHECK_EQ(got.all != 0, first == 0);
    CHECK_EQ(got.any != 0, first == 32);
    CHECK_EQ(got.ballot, 0x22222222);
    CHECK_EQ(got.match, 0xffu << lane / 8 * 8);
    CHECK_EQ(got.scan, lane * (lane + 1) / 2);
    CHECK_EQ(got.divergent, lane % 2 ? (first + 31) * 10 : -(first + 4) * 10);
  }
}
