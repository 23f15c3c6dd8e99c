#!/usr/bin/env bash
# Each command of the tutorial works, and prints the lines that the page shows.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

blocks() { awk -v kind="$1" '/^```/ { inside = $0 == "```" kind; next } inside' "$ROOT/docs/tutorial.md"; }

blocks cuda >squares.cu
blocks console >session
grep -q '^\$ opencuda bundle' session || fail "no commands in the tutorial"
while IFS= read -r line; do
  if [[ $line == '$ '* ]]; then succeeds bash -c "${line#'$ '}" </dev/null; else prints "${line//…/$PWD}"; fi
done <session
