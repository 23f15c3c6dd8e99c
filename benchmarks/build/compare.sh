#!/usr/bin/env bash
# The cost of building an edited file for three architectures, beside nvcc, or stock Clang for
# OpenMP. The two take turns, so that both meet the same load, and each figure is a median.
# Arguments name some of the sources; the default is all.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=${OPENCUDA_BUILD:-$here/../../build}
rounds=${ROUNDS:-3}
archs=--offload-arch=sm_80,sm_90,sm_120
toolkit=$("$build/bin/opencuda" --version | sed -n 's/^CUDA .* in //p')
if [[ ! -x $toolkit/bin/nvcc ]]; then
  echo "compare: there is no nvcc to compare with" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OPENCUDA_CACHE=$scratch/cache LC_ALL=C
unset MAKEFLAGS

choose_commands() {
  if [[ $1 == *.cu ]]; then
    ours=("$build/bin/opencuda" "$archs" -O3 -c "$1")
    peer=("$toolkit/bin/nvcc" -O3 -c "$1")
    for sm in 80 90 120; do
      peer+=(-gencode "arch=compute_$sm,code=sm_$sm")
    done
  else
    # Both leave cubins to the link step, but we also leave it the optimiser. So ours is charged
    # with linking, and Clang is not.
    ours=("$build/bin/opencuda" "$archs" -O3 "$1")
    peer=(clang++-22 -fopenmp "$archs" -O3 -c "$1" "--cuda-path=$toolkit" -Wno-unknown-cuda-version
      "--libomptarget-nvptx-bc-path=$build/lib/opencuda/openmp-device.bc")
  fi
}

# Adds a line to a log: user, system and wall seconds, and the kilobytes of the largest process.
measure() { command time --append --output="$1" --format='%U %S %e %M' "${@:2}"; }

# median LOG EXPRESSION
median() {
  awk "{ print $2 }" "$1" | sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

ratio() { awk "BEGIN { print $(median "$1" "$2") / $(median peer "$2") }"; }

# shellcheck disable=SC2016 # The fields are awk's.
report() {
  local cpu='$1 + $2'
  printf '%-12s %-6s %8.2f %8.2f %10.2f %10.2f %12.2f\n' "$1" "$2" "$(median "$2" "$cpu")" \
    "$(median peer "$cpu")" "$(ratio "$2" "$cpu")" "$(ratio "$2" '$3')" "$(ratio "$2" '$4')"
}

compare() {
  local round edits=1
  choose_commands "$1"
  rm -f empty warm peer
  for ((round = 0; round < rounds; round++)); do
    rm -rf "$OPENCUDA_CACHE"
    for cache in empty warm; do
      edits=$((edits + 1))
      # The kernel differs each time, so that no stored result can answer.
      sed "s/edited = 1;/edited = $edits;/" "$here/$1" >"$1"
      measure $cache "${ours[@]}"
    done
    measure peer "${peer[@]}"
  done
  report "$1" warm
  report "$1" empty
}

(($#)) || set -- small.cu stl.cu thrust.cu openmp.cpp
printf '%-12s %-6s %8s %8s %10s %10s %12s\n' \
  Build cache "CPU s" "peer's" "CPU ratio" "wall ratio" "memory ratio"
for source in "$@"; do
  compare "$source"
done
