#!/usr/bin/env bash
# The calculation is swept in tests/unit/targets. This is about what goes in and comes out.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# reports FILTER VALUE ARGUMENT...
reports() {
  OUTPUT=$(opencuda occupancy --json "${@:3}" | jq -c "[.results[] | $1]")
  [[ $OUTPUT == "$2" ]] || fail "$1 is $OUTPUT, not $2"
}

# 64 Ki registers hold four blocks of 256 threads with 64 each, which is half of 2048 threads.
reports '.blocks, .occupancy, .limited_by, .best_block_size' '[4,0.5,["registers"],1024]' \
  --arch H100 --registers 64 --block 16x16
# 164 KiB and 100 KiB, in shares of 40 KiB and the driver's one.
reports '.blocks, .limited_by[]' '[4,"shared_memory",2,"shared_memory"]' \
  --arch sm_80,sm_120 --registers 16 --shared 40K --block 64
expect_status 1 opencuda occupancy --arch sm_86,sm_90 --registers 16 --shared 200K
prints "such a launch would fail on sm_86:"
expect_status 2 opencuda occupancy --registers 256
prints "--registers takes a number from 0 to 255"
expect_status 2 opencuda occupancy --registers 32 --block 0
expect_status 2 opencuda occupancy --block 128

cat >k.cu <<'END'
__global__ void __launch_bounds__(192) bounded(int *p) { *p = 1; }
__global__ void tiled(int *p) {
  __shared__ int tile[5000];
  tile[threadIdx.x] = p[0];
  __syncthreads();
  p[1] = tile[p[2]];
}
END
opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -c k.cu
reports '.arch, .shared_bytes' '["sm_80",20000,"sm_90",20000,"sm_120",20000]' k.o --kernel tiled
reports '.kernel, .shared_bytes, .blocks' '["tiled(int*)",24096,4]' \
  k.o --kernel tiled --arch sm_86 --shared 4K --block 32
registers=$(cuobjdump -arch sm_90 -res-usage k.o | sed -n '/tiled/{n;s/.*REG:\([0-9]*\).*/\1/p}')
reports .registers "[$registers]" k.o --kernel tiled --arch sm_90
reports .best_block_size '[192]' k.o --kernel bounded --arch sm_120
expect_status 1 opencuda occupancy k.o --kernel bounded --block 256
prints "launch bounds"
expect_status 1 opencuda occupancy k.o --kernel missing
prints "no kernel has 'missing' in its name"
expect_status 1 opencuda occupancy k.o --arch sm_100
prints "no kernel in a cubin for sm_100"
