#!/usr/bin/env bash
# verify.sh TARGET PROGRAM: the translation needs no hand edit, and prints what the original prints.
target=$1
program=$(realpath "$2")
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

succeeds opencuda migrate -i "$program" -o out -t "$target" --verify
# Both would also match if both failed their own check.
[[ $(jq '.programs[0].verification | .result == "ran and matched" and
  (.detail | contains("exited") | not)' "out/$target/report.json") == true ]] || fail "$OUTPUT"
[[ $target != hip ]] || succeeds make -C out/hip check-amd
