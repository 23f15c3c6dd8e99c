#!/usr/bin/env bash
# What lint adds to nvcc's build of an edited small file for three architectures. The two take
# turns, so that both meet the same load, and each figure is a median.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
opencuda=${OPENCUDA_BUILD:-$here/../../build}/bin/opencuda
rounds=${ROUNDS:-5}
nvcc=$("$opencuda" --version | sed -n 's/^CUDA .* in //p')/bin/nvcc
if [[ ! -x $nvcc ]]; then
  echo "overhead: there is no nvcc to compare with" >&2
  exit 1
fi
flags=(-O3 -c small.cu)
for sm in 80 90 120; do
  flags+=(-gencode "arch=compute_$sm,code=sm_$sm")
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OPENCUDA_CACHE=$scratch/cache LC_ALL=C
TIMEFORMAT='%3U %3S'

# The wrapper ends by becoming its command, so with this one it costs only what it adds.
mkdir stand-in
ln -s "$(type -P true)" stand-in/nvcc
lint() { "$opencuda" lint --wrap-nvcc -- stand-in/nvcc "${flags[@]}"; }

# measure LOG COMMAND...
measure() { { time "${@:2}" 2>&3; } 3>&2 2>>"$1"; }

median() { awk '{ print $1 + $2 }' "$1" | sort -n | sed -n "$((($(wc -l <"$1") + 1) / 2))p"; }

cp "$here/../build/small.cu" .
measure empty lint
for ((round = 2; round < rounds + 2; round++)); do
  sed "s/edited = 1;/edited = $round;/" "$here/../build/small.cu" >small.cu
  measure warm lint
  measure peer "$nvcc" "${flags[@]}"
done

printf '%-24s %8s %8s %8s\n' "Lint before nvcc" "CPU s" "nvcc's" adds
for cache in warm empty; do
  awk -v cache="$cache" -v lint="$(median "$cache")" -v nvcc="$(median peer)" \
    'BEGIN { printf "%-24s %8.3f %8.2f %7.1f%%\n", "small.cu, " cache " cache", lint, nvcc, 100 * lint / nvcc }'
done
