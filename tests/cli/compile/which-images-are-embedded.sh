#!/usr/bin/env bash
# Each way of naming an architecture decides what the binary holds.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

succeeds opencuda -arch compute_90 k.c
holds a.out "ptx:sm_90"
succeeds opencuda -arch 90 --no-ptx k.c
holds a.out "cubin:sm_90"
expect_status 2 opencuda -arch compute_90 --no-ptx k.c
prints "--no-ptx" compute_90

succeeds opencuda -arch 90-real k.c
succeeds env OPENCUDA_DEVICES=virtual:sm_90 ./a.out
fails env OPENCUDA_DEVICES=virtual:sm_120 ./a.out
prints "this program holds: cubin sm_90"$'\n'

succeeds opencuda -gencode arch=compute_80,code=sm_86 k.c
holds a.out "cubin:sm_86 ptx:sm_80"
succeeds env OPENCUDA_DEVICES=virtual:sm_89 ./a.out
prints "arch 800"

succeeds opencuda -fopenmp -fopenmp-targets=nvptx64-nvidia-cuda \
  -Xopenmp-target=nvptx64-nvidia-cuda --offload-arch=sm_90 \
  -Xopenmp-target=nvptx64-nvidia-cuda --offload-arch=sm_80 -fuse-ld=lld k.c
holds a.out "cubin:sm_80 cubin:sm_90 ptx:sm_80 ptx:sm_90"
