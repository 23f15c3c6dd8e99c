#!/usr/bin/env bash
# What a CUDA program with many kernels does up to its first launch, on a mock sm_90.
#
#   measure.sh [FILES [KERNELS_IN_EACH [ARCHITECTURES]]]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=${OPENCUDA_BUILD:-$here/../../build}
files=${1:-10}
kernels=${2:-500}
archs=${3:-sm_75,sm_80,sm_86,sm_90,sm_100,sm_120}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

opencuda=("$build/bin/opencuda" --offload-arch="$archs" -Wall -Werror)
"${opencuda[@]}" -DKERNELS="$kernels" -c "$here/Kernels.cu"
objects=()
for ((copy = 0; copy < files; copy++)); do
  cp Kernels.o "$copy.o"
  objects+=("$copy.o")
done
"${opencuda[@]}" "$here/Probe.cpp" "${objects[@]}" -Wl,--wrap=__cudaRegisterFatBinary -o many

run() { OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$build/tests/mock MOCK_DEVICES=90 ./many 2>&1; }

median_milliseconds() {
  local round
  for ((round = 0; round < 21; round++)); do
    run | sed -n 's/^milliseconds //p'
  done | sort -n | sed -n 11p
}

WATCH=1 run >watched
echo "Start-up: $((files * kernels)) kernels in $files files for $archs," \
  "$(($(stat -c %s many) / 1000000)) MB"
echo "  CPU time to the first launch: $(median_milliseconds) ms"
echo "  images watched: $(sed -n 's/^watched //p' watched)"
echo "  images read: $(sed -n 's/^read //p' watched | paste -sd,)."
echo "  launches: $(grep -c '^mock: launch' watched)"
echo "  LLVM's libraries loaded: $(grep -cE '^library .*/lib(LLVM|clang|omp)[^/]*$' watched || true)"
