#!/usr/bin/env bash
# Builds and runs generated regions, and prints one line for each that fails. A compile error or a
# crash does not hide the other regions.
#
#   sweep.sh FIRST COUNT [--c++] [--gcc] [--only=N] [COMPILER FLAG...]
#
# With --gcc it tests the generator's model against GCC, and not OpenCUDA against the model.
# The variable GCC names that compiler. It crashes on some regions, so it gets one at a time.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=${OPENCUDA_BUILD:-$here/../../build}
first=$1 count=$2
batch=25

compiler=("$build/bin/opencuda" -arch=sm_90)
suffix=c options=() flags=() libraries=(-lm)
for argument in "${@:3}"; do
  case $argument in
  --c++) suffix=cpp options+=("$argument") libraries+=(-lstdc++) ;;
  --gcc) compiler=("${GCC:-gcc}" -fopenmp -foffload=disable) batch=1 options+=("$argument") ;;
  --only=*) options+=("$argument") ;;
  *) flags+=("$argument") ;;
  esac
done
export OPENCUDA_DEVICES=${OPENCUDA_DEVICES:-virtual:sm_90}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log
failed=0

# report REGION TEXT
report() {
  echo "region $1: ${2//$scratch\//}"
  failed=$((failed + 1))
}

# run FIRST END: starts the program again after each region that ends it.
run() {
  local next=$1 status region text
  while ((next < $2)); do
    status=0
    { timeout 120 "$scratch/program" "$next" >"$log" 2>&1 </dev/null; } 2>/dev/null || status=$?
    # Whatever else is printed, such as a finding of the checker, belongs to the region last started.
    while read -r region text; do
      report "$region" "$text"
    done < <(awk -v region="$next" -v status=$status '
      function blame(text) { if (!(region in blamed)) print region, text; blamed[region]; any = 1 }
      /^region [0-9]+$/ { region = $2; next }
      /^finished$/ { finished = 1; next }
      !finished || !any { sub(/^region [0-9]+ failed: /, ""); blame($0) }
      END { if (!finished || (status && !any)) blame("ended with status " status) }' "$log")
    ! grep -qx finished "$log" || return 0
    region=$(sed -n 's/^region \([0-9]*\)$/\1/p' "$log" | tail -n 1)
    next=$((${region:-$2} + 1))
  done
}

# try FIRST COUNT: halves a program that does not build.
try() {
  "$build/tests/nesting/generate-nestings" "$1" "$2" "${options[@]}" >"$scratch/regions.$suffix"
  if timeout $((20 + 10 * $2)) "${compiler[@]}" -w -I "$here/../include" "${flags[@]}" \
    "$scratch/regions.$suffix" "${libraries[@]}" -o "$scratch/program" >"$log" 2>&1; then
    run "$1" $(($1 + $2))
  elif (($2 == 1)); then
    report "$1" "does not build: $(grep -im1 error "$log" || head -n 1 "$log")"
  else
    try "$1" $(($2 / 2))
    try $(($1 + $2 / 2)) $(($2 - $2 / 2))
  fi
}

for ((done = 0; done < count; done += batch)); do
  try $((first + done)) $((count - done < batch ? count - done : batch))
done
echo "$failed of $count regions failed"
((failed == 0))
