#!/usr/bin/env bash
# The driver is a mock, and the stand-in for compute-sanitizer prints the forms of NVIDIA's manual.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

mkdir tools
cat >tools/compute-sanitizer <<'END'
#!/bin/sh
echo "sanitizer: $*"
{
  echo COMPUTE-SANITIZER
  cat "$2.txt" 2>/dev/null
  [ -e crash ] || echo "ERROR SUMMARY: some errors"
} | sed 's/^/========= /' >"$4"
END
printf '#!/bin/sh\necho "cuda-gdb: $*"\n' >tools/cuda-gdb
chmod +x tools/*
export OPENCUDA_DEVICES=auto LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock PATH=$PWD/tools:$PATH

succeeds opencuda run --debug true -- argument
prints "cuda-gdb: " "/true argument"
succeeds opencuda run --check true -- argument
prints "--tool "{mem,race,sync,init}check "--leak-check full" "/true argument"
omits "error:"

for thread in 40 41; do
  cat <<END
Invalid __global__ write of size 4 bytes
    at fill(float *, int)+0x70 in fill.cu:12
    by thread ($thread,0,0) in block (3,0,0)
    Address 0x7f0000000fa0 is out of bounds
    Saved host backtrace up to driver entry point at kernel launch time
        Host Frame: main [0x8ae3] in app

END
done >memcheck.txt
cat >>memcheck.txt <<'END'
Leaked 4,000 bytes at 0x7f0000000000
    Saved host backtrace up to driver entry point at allocation time
        Host Frame: cudaMalloc [0x527b] in libopencuda-cudart.so.1
        Host Frame: main in fill.cu:30 [0x89bb] in app

LEAK SUMMARY: 4000 bytes leaked in 1 allocations
END
cat >racecheck.txt <<'END'
Error: Race reported between Write access at flip()+0xf0 in flip.cu:6
    and Read access at flip()+0x280 in flip.cu:7 [128 hazards]
END
cat >synccheck.txt <<'END'
Barrier error detected. Divergent thread(s) in warp
    at 0xd0 in /src/wait.cu:9:wait(int *)
    by thread (1,0,0) in block (0,0,0)
END
cat >initcheck.txt <<'END'
Uninitialized __global__ memory read of size 8 bytes
    at sum(double *)+0x88
    by thread (0,0,0) in block (0,0,0)
END
expect_status 1 opencuda run --check true
prints "opencuda: error: fill.cu:12: memory: invalid write of 4 bytes of global memory
  in kernel 'fill(float *, int)', block (3,0,0), thread (40,0,0)
  Address 0x7f0000000fa0 is out of bounds
opencuda: error: fill.cu:30: leak: 4,000 bytes of device memory are never freed" \
  "opencuda: error: flip.cu:6: race: write of shared memory races with a read at flip.cu:7" \
  "opencuda: error: /src/wait.cu:9: sync: divergent barrier" "in kernel 'wait(int *)'" \
  "opencuda: error: sum(double *)+0x88: init: read of 8 bytes of uninitialised memory" \
  "made 5 findings"
expect_status 1 opencuda run --checks leak true
prints "made 1 finding"
omits racecheck

# A sanitizer that could not work has not found the program clean.
echo "Error: Device not supported" >memcheck.txt
expect_status 1 opencuda run --check true
prints "memcheck: Device not supported"
touch crash
expect_status 1 opencuda run --checks race true
prints "racecheck did not finish"
