#!/usr/bin/env bash
# The benchmarks that are meant for a GPU. It runs from the folder in which they were built.
#
#   run.sh [LAUNCHER...]
set -uo pipefail
cd "$(dirname "$0")" || exit 1
launcher=("$@")
status=0

# calls PROGRAM: lines of name,iterations,time.
calls() {
  "${launcher[@]}" "$1" --benchmark_format=csv --benchmark_repetitions=3 2>"$log" |
    sed -n 's|^"\(.*\)_median"|\1|p' | sed 's|/min_time:[0-9.]*/real_time||' | cut -d, -f1-3
}

compare_calls() {
  local ours theirs
  ours=$(calls ./calls) || { cat "$log" && return 1; }
  # NVIDIA's runtime works with NVIDIA's driver alone.
  if [[ ${OPENCUDA_DEVICES:-} == virtual* ]] || ! theirs=$(calls ./calls-nvidia); then
    [[ ${OPENCUDA_DEVICES:-} != real ]] || { cat "$log" && return 1; }
    theirs=""
  fi
  printf '%-32s %9s %9s %12s\n' "Calls, microseconds" ours NVIDIA ours/NVIDIA
  paste -d, <(echo "$ours") <(echo "$theirs") | awk -F, '
    $6 { printf "%-32s %9.2f %9.2f %12.3f\n", $1, $3, $6, $3 / $6; next }
    { printf "%-32s %9.2f   needs a real GPU\n", $1, $3 }'
}

log=$(mktemp)
trap 'rm -f "$log"' EXIT
for program in beside-nvcc stream; do
  "${launcher[@]}" ./$program || status=1
  echo
done
compare_calls || status=1
exit $status
