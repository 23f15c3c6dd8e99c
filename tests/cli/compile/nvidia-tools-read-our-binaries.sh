#!/usr/bin/env bash
# cuobjdump is the independent judge of the container and the cubins.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

for source in k.cu k.c; do
  for compression in --no-offload-compress --offload-compress; do
    succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 $compression $source
    succeeds cuobjdump -lelf -lptx a.out
    prints .sm_80.cubin .sm_90.cubin .sm_120.cubin .sm_90.ptx
    succeeds cuobjdump -sass a.out
    prints "code for sm_80" "code for sm_90" "code for sm_120" EXIT
    succeeds env OPENCUDA_DEVICES=virtual:sm_90 ./a.out
    prints "arch 900"
  done
done
