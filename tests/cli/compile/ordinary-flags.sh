#!/usr/bin/env bash
# Flags that builds pass to any compiler.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir "my headers"
echo '#define ONLY_HERE 1' >"my headers/device only.h"
printf '#ifdef __NVPTX__\n#include "device only.h"\n#endif\n' >>k.c
echo '-arch 90 -I "my headers"' >flags
succeeds opencuda @flags -MMD -MP -c k.c
succeeds cat k.d
prints "k.o: k.c" 'my\ headers/device\ only.h:'
omits stdio.h
succeeds opencuda @flags -MD -MF deps -MT goal -c k.c
succeeds cat deps
prints "goal: k.c" /stdio.h
omits precompiled
succeeds opencuda -MM k.c
prints "k.o: k.c"

for flags in "-O2 -g" "-O0 -g" "-O3 -march=native -flto" "-Os -fstack-protector-strong -no-pie -fuse-ld=bfd" \
  "-std=c11 -pthread -fvisibility=hidden -fsanitize=undefined"; do
  read -ra words <<<"$flags"
  succeeds opencuda @flags "${words[@]}" k.c
  succeeds ./a.out
  prints "arch 900"
done

succeeds opencuda -arch 90 -Xptxas -v k.cu -lcudart
prints registers
succeeds ./a.out
succeeds readelf -d a.out
omits libcudart.so
omits omptarget

# Names that headers use which the source did not ask for.
echo 'static_assert(N + X + A == 6); __global__ void fill(int *p) { *p = N; }' >sized.cu
succeeds opencuda -arch 90 -DN=1 -DX=2 -DA=3 -c sized.cu
succeeds opencuda -arch 90 -DN=1 -DX=2 -DA=3 -c sized.cu --no-toolkit

echo 'int twice(int);' >twice.h
succeeds opencuda -x c-header twice.h -o twice.pch
[[ -s twice.pch ]] || fail "the header was not precompiled"
