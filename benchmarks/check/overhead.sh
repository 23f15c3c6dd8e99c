#!/usr/bin/env bash
# What OPENCUDA_CHECK costs: the CPU time of each benchmark kernel, over that of the per-thread
# engine's plain run. The runs take turns, so that both meet the same load, and the best counts.
#
#   overhead.sh [CHECKS...]     (memory, unless others are named)
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
kernels=${OPENCUDA_BUILD:-$here/../../build}/benchmarks/kernels/beside-pocl
(($# > 0)) || set -- memory
export OPENCUDA_ENGINE=thread LC_ALL=C

for ((round = 0; round < ${ROUNDS:-3}; round++)); do
  for checks in "" "$@"; do
    OPENCUDA_CHECK=$checks "$kernels" --alone | sed "s/^/${checks:-plain} /"
  done
done | awk -v list="$*" '
  !($2 in known) { known[$2]; names[++count] = $2 }
  !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
  END {
    columns = split(list, checks, " ")
    printf "%-16s %10s", "OPENCUDA_CHECK", "plain, ms"
    for (c = 1; c <= columns; c++) printf " %9s", checks[c]
    for (k = 1; k <= count; k++) {
      printf "\n%-16s %10.3f", names[k], best["plain", names[k]]
      for (c = 1; c <= columns; c++) {
        ratio = best[checks[c], names[k]] / best["plain", names[k]]
        logs[c] += log(ratio)
        printf " %8.2fx", ratio
      }
    }
    printf "\n%-27s", "geometric mean"
    for (c = 1; c <= columns; c++) printf " %8.2fx", exp(logs[c] / count)
    print ""
  }'
