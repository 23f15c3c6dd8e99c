#!/usr/bin/env bash
# Every benchmark that this machine can run. docs/performance.md has the method.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export OPENCUDA_BUILD=${OPENCUDA_BUILD:-$here/../build}

"$here/build/compare.sh"
for program in calls triad; do
  echo
  "$OPENCUDA_BUILD/benchmarks/runtime/$program"
done
