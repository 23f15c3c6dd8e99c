#!/usr/bin/env bash
# Every benchmark that this machine can run. docs/performance.md has the method.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export OPENCUDA_BUILD=${OPENCUDA_BUILD:-$here/../build}

"$here/build/compare.sh"
echo
"$here/lint/overhead.sh"
echo
"$here/inspect/compare.sh"
echo
"$here/kernels/quality.sh"
"$OPENCUDA_BUILD/benchmarks/kernels/beside-pocl"
echo
"$here/virtual/measure.sh"
echo
"$here/check/overhead.sh"
echo
"$here/startup/measure.sh"
echo
"$OPENCUDA_BUILD/benchmarks/gpu/run.sh"
