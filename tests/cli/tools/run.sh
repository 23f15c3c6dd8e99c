#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export TMPDIR=$PWD/temporary
mkdir temporary
usual=(--offload-arch "sm_80,sm_90,sm_120" --flags "-Wall -Werror")

mkdir -p "my app"/{include,src,.hidden,build}
echo '#define FACTOR 6' >"my app/include/factor.h"
echo '__device__ int scaled(int x) { return x * 7; }' >"my app/src/scale.cu"
echo 'not code' | tee "my app/.hidden/old.c" "my app/build/probe.c" >"my app/build/CMakeCache.txt"
cat >"my app/main.cu" <<'END'
#include <cstdio>
#include "factor.h"
__device__ int scaled(int x);
__global__ void answer() { printf("%d\n", scaled(FACTOR) + EXTRA); }
int main(int argc, char **argv) {
  answer<<<1, 1>>>();
  std::printf("%s, %c\n", argv[argc - 1], std::getchar());
  return cudaDeviceSynchronize() ? 1 : 5;
}
END
expect_status 5 opencuda run --devices H100 --flags -DEXTRA=100 "my app" -- --check "two words" <<<y
prints 142 "two words, y"

cat >fails-on-hopper.c <<'END'
int main(void) {
  int arch = 0;
#pragma omp target map(tofrom : arch)
  {
#ifdef __CUDA_ARCH__
    arch = __CUDA_ARCH__;
#else
    arch = 0;
#endif
  }
  return arch == 900 ? 7 : arch == 0;
}
END
expect_status 1 opencuda run "${usual[@]}" --each-arch fails-on-hopper.c
OUTPUT=$(tr -s ' ' <<<"$OUTPUT" | sed 's/ [0-9]*\.[0-9]* / /')
prints "sm_80 cubin sm_80 passed" "sm_90 cubin sm_90 FAILED: exit status 7" "sm_120 cubin sm_120 passed"

opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror "$ROOT/samples/saxpy.c" -o saxpy
OUTPUT=$(opencuda run --each-arch --json saxpy 2>log | jq -c '[.runs[] | .arch, .status]')
prints '["sm_80",0,"sm_90",0,"sm_120",0]'
grep -q "ran the code for sm_120: right" log || fail "the program's output is lost"
succeeds opencuda run --devices sm_86,sm_120 saxpy
prints "device 0 ran the code for sm_80" "device 1 ran the code for sm_120"

# shellcheck disable=SC2016 # The inner shell expands them.
{
  expect_status 139 opencuda run sh -- -c 'kill -SEGV $$'
  prints "stopped by a signal: Segmentation fault"
  expect_status 143 opencuda run sh -- -c 'kill -TERM $PPID; exec sleep 100'
}

echo 'int main(void) { return nothing; }' >broken.c
expect_status 1 opencuda run "${usual[@]}" broken.c
prints "broken.c:1:25: error"
expect_status 1 opencuda run missing.cu
prints "missing.cu"
expect_status 1 opencuda run log
prints "neither a program nor"
expect_status 1 opencuda run temporary
prints "there is no .c, .cpp or .cu file"
expect_status 1 opencuda run --each-arch true
prints "holds no code for a supported GPU"
expect_status 2 opencuda run saxpy 1000
expect_status 2 opencuda run saxpy --flags -O3
expect_status 2 opencuda run saxpy --each-arch --devices sm_90
expect_status 2 opencuda run saxpy --checks memory,speed
[[ -z $(ls temporary) ]] || fail "scratch files were left: $(ls temporary)"
