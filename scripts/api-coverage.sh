#!/usr/bin/env bash
# Prints docs/cuda.md with its coverage tables made anew, from the functions that CUDA 13.0's headers
# declare and those that the built libraries define. With --write, updates the page.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
build=${OPENCUDA_BUILD:-$root/build}
headers=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$build/CMakeCache.txt")
page=$root/docs/cuda.md

# A weak symbol is one of the virtual GPU's refusals.
defined() { nm -D --defined-only "$build/lib/opencuda/$1" | awk '$2 != "W" { print $3 }'; }

# Prints "area<TAB>function<TAB>symbol" for each function that a header documents.
declared() {
  awk '
    $1 == "#define" && $2 ~ /^cu[A-Z]/ && match($3, /_v[0-9]/) { version[$2] = substr($3, RSTART, 3) }
    /\\defgroup/ { title[$3] = $0; sub(/.*\\defgroup [A-Z0-9_]+ /, "", title[$3]) }
    /\\(defgroup|addtogroup)/ { area = title[$3]; sub(/ *(\[DEPRECATED\]|\(DEPRECATED\))? *$/, "", area) }
    /^( *extern|CUresult|__CUDA_DEPRECATED|cu[A-Z])/ && match($0, /cu(da)?[A-Z][A-Za-z0-9]*\(/) {
      name = substr($0, RSTART, RLENGTH - 1)
      if (!listed[name]++) print area "\t" name "\t" name version[name]
    }' "$headers/$1"
}

# table LIBRARY HEADER: one row an area, with how many functions are there, and which are missing.
table() {
  printf '%s\n' '| Area | Covered | Missing |' '|---|---|---|'
  awk -F '\t' '
    NR == FNR { has[$0]; next }
    !total[$1]++ { areas[++rows] = $1 }
    $3 in has { count[$1]++; next }
    { missing[$1] = missing[$1] " `" $2 "`" }
    END {
      for (row = 1; row <= rows; row++) {
        area = areas[row]
        printf "| %s | %d of %d |%s |\n", area, count[area], total[area],
          count[area] ? missing[area] : " All"
      }
    }' <(defined "$1") <(declared "$2")
}

runtime() { table libopencuda-cudart.so.1 cuda_runtime_api.h; }
driver() { table libopencuda-vgpu.so.1 cuda.h; }

# Replaces what follows each "<!-- generated: NAME ... -->", up to the next empty line.
regenerate() {
  local line
  while IFS= read -r line; do
    echo "$line"
    case $line in
    '<!-- generated: runtime '*) runtime ;;
    '<!-- generated: driver '*) driver ;;
    *) continue ;;
    esac
    while IFS= read -r line && [[ -n $line ]]; do :; done
    echo
  done <"$page"
}

text=$(regenerate)
if [[ ${1:-} == --write ]]; then echo "$text" >"$page"; else echo "$text"; fi
