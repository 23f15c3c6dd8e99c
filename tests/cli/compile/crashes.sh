#!/usr/bin/env bash
# A crash names its stage and function, and leaves an archive that repeats it somewhere else.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
ulimit -c 0

# repeats TEXT: the archive that the last command named crashes in the same way, without the sources.
repeats() {
  local archive
  archive=$(sed -n 's/^opencuda: note: to report the crash, attach //p' <<<"$OUTPUT")
  mkdir "$SCRATCH/else where"
  tar -xf "$archive" -C "$SCRATCH/else where"
  cd "$SCRATCH"
  rm -r project
  TMPDIR=$SCRATCH expect_status 1 sh "else where"/*/reproduce.sh
  prints "the compiler crashed" "$1"
  rm -r "else where"
}

mkdir -p project/{src,include,more}
cd project/src
echo '#define CRASH _Pragma("clang __debug crash")' >../more/crash.h
echo '#include <crash.h>' >"../include/it's.h"
printf '#include "it'\''s.h"\nvoid unlucky(void) {\n  int x;\n  CRASH\n}\n' >parser.c
CPATH=$SCRATCH/project/more expect_status 1 opencuda -c parser.c -I "$SCRATCH/project/include" -o "$PWD/parser.o" \
  -fcrash-diagnostics-dir="$SCRATCH/crashes"
prints "while working on 'parser.c'" "stage: parse" "parsing function body 'unlucky'"
repeats unlucky

# No GPU has this instruction, so the back end gives up.
mkdir project
cd project
cat >backend.cu <<'END'
extern "C" __device__ void rest() asm("llvm.x86.sse2.pause");
extern "C" __global__ void doomed() { rest(); }
END
echo -arch=sm_80 -code=sm_80,sm_90 | sed s/sm_80/compute_80/ >flags
TMPDIR=$SCRATCH expect_status 1 opencuda-nvcc -c backend.cu --options-file flags
prints_once "the compiler crashed"
prints "stage: generate-ptx" doomed "Cannot select"
omits "LLVM ERROR"
[[ ! -e backend.o ]] || fail "there is an object"
repeats doomed

printf 'void f(void) {\n#pragma clang __debug crash\n}\n' >quiet.c
expect_status 1 opencuda -c quiet.c -fno-crash-diagnostics
omits attach
