#!/usr/bin/env bash
# Time and memory to list a large library, beside cuobjdump. The two take turns, with the file in
# the page cache, and each figure is a median.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
opencuda=${OPENCUDA_BUILD:-$here/../../build}/bin/opencuda
toolkit=$("$opencuda" --version | sed -n 's/^CUDA .* in //p')
PATH=$PATH:$toolkit/bin:${XDG_DATA_HOME:-$HOME/.local/share}/opencuda/cuda/bin
library=${1:-$(find -L "$toolkit" -name 'libcublasLt.so*' -not -path '*/stubs/*' -print -quit)}
if [[ ! -f $library ]] || ! type -P cuobjdump time >/dev/null; then
  echo "inspect: skipped; it needs cuobjdump, GNU time, and libcublasLt.so or a file's name" >&2
  exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C

# measure NAME COMMAND...: adds a line of CPU seconds, wall seconds and peak MB to the file NAME.
measure() {
  local TIMEFORMAT='%U %S %R' name=$1
  shift
  { time command time -f %M -o "$scratch/peak" "$@" >/dev/null 2>&3; } 3>&2 2>"$scratch/times"
  paste "$scratch/times" "$scratch/peak" |
    awk '{ print $1 + $2, $3, $4 * 1024 / 1e6 }' >>"$scratch/$name"
}

# median NAME COLUMN
median() {
  cut -d ' ' -f "$2" "$scratch/$1" | sort -n |
    awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

measure warm-up cuobjdump -lelf "$library"
for ((round = 0; round < ${ROUNDS:-5}; round++)); do
  measure ours "$opencuda" inspect "$library"
  measure theirs cuobjdump -lelf "$library"
done

printf '%-32s %10s %10s %8s\n' "Listing ${library##*/}" opencuda cuobjdump ratio
column=0
for title in "CPU time, s" "wall time, s" "peak memory, MB"; do
  ((++column))
  awk -v title="$title" -v ours="$(median ours $column)" -v theirs="$(median theirs $column)" \
    'BEGIN { printf "%-32s %10.3f %10.3f %8.1f\n", title, ours, theirs, theirs / ours }'
done
