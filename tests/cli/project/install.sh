#!/usr/bin/env bash
# An installed copy works when moved, and refers to nothing in the checkout.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds cmake --install "$OPENCUDA_BUILD" --prefix "$PWD/first"
mv first "moved prefix"
cp "$ROOT/samples/saxpy.c" "$ROOT/samples/reduce.cu" .
for source in saxpy.c reduce.cu; do
  succeeds "moved prefix/bin/opencuda" --offload-arch=sm_90 -v $source
  omits "$ROOT"
  succeeds env -u OPENCUDA_DEVICES LD_DEBUG=files ./a.out
  prints right "moved prefix/lib/opencuda/libopencuda-"
  omits "$ROOT"
done
