#!/usr/bin/env bash
# The hot float functions take at most 1.5 times libdevice's instructions. Prints both counts.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

calls=('x' 'expf(x)' 'logf(x)' 'sinf(x)' 'cosf(x)' 'powf(x, y)' 'tanhf(x)' 'erff(x)')
for call in "${calls[@]}"; do
  echo "extern \"C\" __global__ void call_${call%%(*}(float *p, float y) {"
  echo "  float x = p[threadIdx.x]; p[threadIdx.x + 32] = $call; }"
done >kernels.cu
succeeds opencuda -arch 90 kernels.cu -o theirs.cubin
succeeds opencuda -arch 90 --no-toolkit --ptxas=ptxas kernels.cu -o ours.cubin

for side in ours theirs; do
  cuobjdump -sass "$side.cubin" |
    awk '/Function :/ { name = $3 } /^ +\/\*[0-9a-f]+\*\// && !/NOP/ { print name }' >"$side.instructions"
done
count() { grep -cx "call_$2" "$1.instructions"; }
# Less what a kernel needs to load and store.
length() { echo $(($(count "$1" "$2") - $(count "$1" x))); }

for call in "${calls[@]:1}"; do
  ours=$(length ours "${call%%(*}")
  theirs=$(length theirs "${call%%(*}")
  echo "$call: $ours, libdevice $theirs"
  ((ours > 0 && 2 * ours <= 3 * theirs)) || fail "$call is too long"
done
