#!/usr/bin/env bash
# What the virtual GPU takes to compile a large kernel, and how it scales with the grid.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
OPENCUDA_BUILD=${OPENCUDA_BUILD:-$here/../../build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for program in Sort Scaling; do
  "$OPENCUDA_BUILD/bin/opencuda" -O3 --offload-arch=sm_90 "$here/$program.cu" -o "$scratch/$program"
done
export OPENCUDA_DEVICES=virtual:sm_90 OPENCUDA_ENGINE=vector OPENCUDA_CACHE=$scratch/cache

echo "The virtual GPU on CUB's Onesweep kernel, in CPU time"
for run in first second; do
  OPENCUDA_LOG=engine "$scratch/Sort" 2>&1 | sed -n "s/^.*OnesweepKernel.*': /  $run run: /p"
done
echo
echo "The virtual GPU on growing grids"
"$scratch/Scaling"
