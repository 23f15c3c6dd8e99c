#!/usr/bin/env bash
# Each entry is read in its own folder, and in its own compiler's spelling.
# shellcheck source=tests/cli/lint/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir -p build src/include
echo '#define THREADS (SIDE * SIDE)' >src/include/sizes.h
cat >src/app.cu <<'EOF'
#include "sizes.h"
static_assert(__CUDACC_VER_MAJOR__ >= 12);
__global__ void k() {}
void run() { k<<<1, THREADS>>>(); cudaGetLastError(); }
EOF
cat >src/host.c <<'EOF'
void clear(int *p) {
#pragma omp target
  *p = 0;
}
EOF
echo '-I"../src/include"' >build/includes.rsp
cat >build/compile_commands.json <<EOF
[{"directory": "$PWD/build", "file": "../src/app.cu", "output": "app.o",
  "command": "ccache /opt/cuda/bin/nvcc -forward-unknown-to-host-compiler -DSIDE=64 --options-file includes.rsp \"--generate-code=arch=compute_90,code=[compute_90,sm_90]\" -Xnvlink --verbose -astoolspatch -Xcompiler=-fPIC,-fno-such-gcc-flag -MD -MF app.d -x cu -c ../src/app.cu -o app.o"},
 {"directory": "$PWD/src", "file": "host.c", "arguments": ["gcc", "-fopenmp", "-c", "host.c"]},
 {"directory": "$PWD/src", "file": "solver.f90", "arguments": ["gfortran", "-c", "solver.f90"]}]
EOF

succeeds opencuda lint --compile-db build/compile_commands.json
prints "$PWD/src/app.cu:4:14: warning: CG002: the block has 4096 threads" "src/host.c:3:4: warning: CG010" \
  "going on without '-astoolspatch'"
[[ $(ls build) == $'compile_commands.json\nincludes.rsp' ]] || fail "lint wrote to the build folder"
succeeds opencuda lint --compile-db build --file src/host.c
prints CG010
omits CG002

expect_status 1 opencuda lint --compile-db build clean.cu
prints "has no entry for 'clean.cu'"
echo '{"file": 1}' >wrong.json
expect_status 1 opencuda lint --compile-db wrong.json
prints "'wrong.json' is not a compile database"
