#!/usr/bin/env bash
# Compiled kernels come from the cache, and nothing that happens to it changes a result.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >add.cu <<'CU'
#include <cstdio>
__device__ int total = 40;
__global__ void add() { printf("total %d\n", total += STEP); }
int main() {
  add<<<1, 1>>>();
  return cudaGetLastError() || cudaDeviceSynchronize();
}
CU
for step in 2 3; do
  sed "s/STEP/$step/" add.cu >"add$step.cu"
  succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror "add$step.cu" -o "add$step"
done
export OPENCUDA_CACHE=$SCRATCH/cache OPENCUDA_LOG=engine OPENCUDA_ENGINE=vector
kernels=$OPENCUDA_CACHE/kernels-1

# runs HOW: the kernel gives its result, with code that came that way.
runs() {
  succeeds ./add2
  prints "total 42" "vector engine" "$1"
}

OPENCUDA_CACHE=off runs compiled
[[ ! -e $OPENCUDA_CACHE && ! -e off ]] || fail "a cache that is off was written"

# Writers at the same time leave one whole entry.
for _ in 1 2 3 4; do ./add2 >/dev/null 2>&1 & done
wait
entries=("$kernels"/llvmcache-*)
[[ ${#entries[@]} == 1 ]] || fail "the entries are ${entries[*]}"
[[ $(stat -c %a "$kernels" "${entries[0]}") == $'700\n600' ]] || fail "the cache is not private"
runs "from the cache"

succeeds ./add3
prints "total 43" compiled

printf damage | dd of="${entries[0]}" bs=1 seek=200 conv=notrunc status=none
runs compiled
runs "from the cache"
truncate -s 10 "${entries[0]}"
runs compiled

chmod go+w "$kernels"
runs compiled
chmod go-w "$kernels"

# Old entries go when a new one comes.
rm "${entries[0]}"
touch -d '60 days ago' "$kernels/llvmcache-old" "$kernels/llvmcache.timestamp"
runs compiled
[[ ! -e $kernels/llvmcache-old ]] || fail "an old entry was kept"

rm "${entries[0]}"
chmod u-w "$kernels"
runs compiled
chmod u+w "$kernels"
OPENCUDA_CACHE=$SCRATCH/add.cu/cache runs compiled

OPENCUDA_ENGINE=thread succeeds ./add2
prints "total 42" "per-thread engine"
OPENCUDA_ENGINE=fast fails ./add2
prints "OPENCUDA_ENGINE=fast: expected vector or thread"
