# shellcheck shell=bash
# For the tests of lint's rules.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# As other tests have them, so that all share the precompiled headers.
FLAGS=("--offload-arch=sm_80,sm_90,sm_120" -Wall -Werror)

# finds RULE FILE [FLAG...]: writes standard input to FILE. The rule must fire on each line that
# ends in "// found", and nothing on any other. Leaves the findings in $OUTPUT.
finds() {
  local rule=$1 file=$2 wanted found
  shift 2
  cat >"$file"
  OUTPUT=$(opencuda lint --enable "$rule" "$file" -- "${FLAGS[@]}" "$@" 2>&1) || true
  wanted=$(awk -v rule="$rule" '/\/\/ found$/ { print NR, rule }' "$file")
  found=$(grep -v '^  hint: ' <<<"$OUTPUT" | sed -E "s/^$file:([0-9]+):[0-9]+: [a-z]+: (CG[0-9]+): .*/\1 \2/")
  [[ $found == "$wanted" ]] ||
    fail "$file (< missed, > not expected):"$'\n'"$(diff <(echo "$wanted") <(echo "$found"))"$'\n'"$OUTPUT"
}
