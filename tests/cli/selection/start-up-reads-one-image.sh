#!/usr/bin/env bash
# Up to its first launch, a CUDA program reads no image but the one it needs, and loads no LLVM.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds "$ROOT/benchmarks/startup/measure.sh" 3 16 sm_80,sm_90,sm_120
# The nine cubins; this little PTX fills no page.
prints "images watched: 9" "images read: cubin sm_90." "launches: 1" "libraries loaded: 0"
