#!/usr/bin/env bash
# CPU time to rebuild an edited file for three architectures, beside nvcc. The two take turns, so
# that both meet the same load, and each figure is a median.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
rounds=${ROUNDS:-5}
ours=("${OPENCUDA_BUILD:-$here/../../build}/bin/opencuda" "--offload-arch=sm_80,sm_90,sm_120")
toolkit=$("${ours[0]}" --version | sed -n 's/^CUDA .* in //p')
nvcc=("$toolkit/bin/nvcc")
for sm in 80 90 120; do
  nvcc+=(-gencode "arch=compute_$sm,code=sm_$sm")
done
if [[ ! -x ${nvcc[0]} ]]; then
  echo "compare: there is no ${nvcc[0]} to compare with" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OPENCUDA_CACHE=$scratch/cache LC_ALL=C

# Prints the user and system time of a command and all its children.
cpu_seconds() {
  local TIMEFORMAT='%U %S'
  { time "$@" 2>&3; } 3>&2 2>last.time
  awk '{ print $1 + $2 }' last.time
}

median() { sort -n "$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }

# compare TITLE FILE warm|cold
compare() {
  local round
  rm -f ours.times nvcc.times
  "${ours[@]}" -O3 -c "$here/$2" -o ours.o
  for ((round = 2; round < rounds + 2; round++)); do
    # The kernel differs each time, so that no stored result can answer.
    sed "s/edited = 1;/edited = $round;/" "$here/$2" >"$2"
    [[ $3 == warm ]] || rm -rf "$OPENCUDA_CACHE"
    cpu_seconds "${ours[@]}" -O3 -c "$2" -o ours.o >>ours.times
    cpu_seconds "${nvcc[@]}" -O3 -c "$2" -o nvcc.o >>nvcc.times
  done
  awk -v title="$1" -v ours="$(median ours.times)" -v nvcc="$(median nvcc.times)" \
    'BEGIN { printf "%-32s %8.2f s %8.2f s %12.2f\n", title, ours, nvcc, ours / nvcc }'
}

printf '%-32s %10s %10s %12s\n' "CPU time, sm_80+sm_90+sm_120" opencuda nvcc "share of nvcc"
compare "small CUDA file" small.cu warm
compare "file with the STL" stl.cu warm
compare "small CUDA file, empty cache" small.cu cold
