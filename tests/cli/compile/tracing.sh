#!/usr/bin/env bash
# Every stage can be kept, printed, timed and steered, and none of that changes the output.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

cp "$ROOT/samples/saxpy.c" "$ROOT/samples/reduce.cu" .
archs=--offload-arch=sm_80,sm_90
exist() {
  local file
  for file; do [[ -s $file ]] || fail "no $file in: $(ls -R)"; done
}

mkdir plain kept
succeeds opencuda $archs saxpy.c -o plain/app
succeeds opencuda $archs saxpy.c -o kept/app -save-temps=obj -ftime-trace -ftime-trace-granularity=0
same_bytes plain/app kept/app
exist kept/saxpy.host.{i,bc,embedded.bc,s,o} kept/saxpy.openmp.sm_{80,90}.{i,bc} \
  kept/app.link.openmp.sm_{80,90}.{01-link.ll,*-omp-regions.ll,*-optimize.ll,ptx,cubin} \
  kept/app.link.openmp.fatbin
succeeds jq -r '.traceEvents[] | .name, .args.name // empty' kept/app-time.json
prints Frontend omp-regions InstCombinePass ptxas "app, sm_80" "saxpy.c, sm_90" CodeGenPasses

succeeds opencuda $archs -c reduce.cu -o plain/reduce.o
succeeds opencuda $archs -c reduce.cu -save-temps -ftime-trace
same_bytes plain/reduce.o reduce.o
exist reduce.json reduce.host.{ii,bc,s} reduce.cuda.fatbin \
  reduce.cuda.sm_{80,90}.{ii,bc,*-optimize.ll,ptx,cubin}

# Neither replaces an output, nor the stages of another object.
succeeds opencuda $archs -c reduce.cu -o object.json -ftime-trace
same_bytes reduce.o object.json
expect_status 2 opencuda $archs saxpy.c -o app -ftime-trace=app
same_bytes plain/app app
expect_status 2 opencuda $archs -c reduce.cu -o reduce.host.s -save-temps
same_bytes reduce.o reduce.host.s
echo -O2 >saxpy.json
expect_status 2 opencuda @saxpy.json -c saxpy.c -ftime-trace
[[ $(<saxpy.json) == -O2 ]] || fail "a response file was replaced"
echo 7 >table.json
printf 'int table[] = {\n#include "table.json"\n};\n' >table.c
expect_status 2 opencuda -c table.c -ftime-trace
echo 'not C' >>table.c
fails opencuda -c table.c -ftime-trace
[[ $(<table.json) == 7 ]] || fail "an included file was replaced"
succeeds opencuda -c saxpy.c -o kept/other.o -save-temps=obj
exist kept/other.host.bc

# What a failed build reached is kept too.
echo '__device__ int missing(); __global__ void k(int *p) { *p = missing(); }' >broken.cu
fails opencuda --offload-arch=sm_90 -c broken.cu -save-temps
exist broken.cuda.sm_90.01-link.ll

# IR is printed whole for each architecture, though most of its lines are the same.
succeeds opencuda $archs -c reduce.cu --print-ir-after=optimize
prints "; reduce.cu, sm_80" "; reduce.cu, sm_90"
[[ $(grep -c '^target triple' <<<"$OUTPUT") == 2 ]] || fail "not two modules: $OUTPUT"
expect_status 2 opencuda -c reduce.cu --print-ir-after=optimise
prints "'optimise' is not a pass of ours" optimize

# -mllvm reaches the optimiser and the back end, of the host and of the device, and waits in an object
# for the link.
succeeds opencuda --offload-arch=sm_90 -O2 -c reduce.cu -mllvm -opt-bisect-limit=5
prints "; reduce.cu, sm_90" "BISECT: NOT running pass" NVPTX X86
succeeds opencuda --offload-arch=sm_90 -c saxpy.c -Xarch_device -mllvm=-print-after=instcombine
omits "IR Dump"
succeeds opencuda saxpy.o
prints "IR Dump After InstCombinePass on __omp_offloading"
succeeds opencuda --offload-arch=sm_90 saxpy.c -mllvm -opt-bisect-limit=0
succeeds ./a.out
prints right
expect_status 2 opencuda -c reduce.cu -mllvm -no-such-option
prints no-such-option

OPENCUDA_CACHE=$PWD/cache succeeds opencuda --offload-arch=sm_90 reduce.cu --no-header-cache
[[ ! -e cache ]] || fail "the cache was used: $(ls -R cache)"
succeeds ./a.out
prints right
