#!/usr/bin/env bash
# Builds one self-checking program as a fat binary and runs it on a virtual GPU of each family,
# then on the per-thread engine, then under all checks or those of its "// checks:" line.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
OPENCUDA_BUILD=${OPENCUDA_BUILD:-$here/../build}
# shellcheck source=tests/program-variants.sh
source "$here/program-variants.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

checks=$(grep -rh '^// checks:' "$1" | sed 's|^// checks: *||' || echo all)

while read -ra flags; do
  build_program "$1" "$scratch/program" --offload-arch=sm_80,sm_90,sm_120 "${flags[@]}"
  # Each family is device 0 once; the second device is for programs that use two.
  for run in vector:sm_80,sm_90 vector:sm_90,sm_120 vector:sm_120,sm_80 thread:sm_90,sm_120; do
    echo "== $run ${flags[*]}"
    OPENCUDA_ENGINE=${run%:*} OPENCUDA_DEVICES=virtual:${run#*:} "$scratch/program" </dev/null
  done
  echo "== OPENCUDA_CHECK=$checks ${flags[*]}"
  OPENCUDA_CHECK=$checks OPENCUDA_DEVICES=virtual:sm_90,sm_90 "$scratch/program" </dev/null
done < <(program_variants "$1")
