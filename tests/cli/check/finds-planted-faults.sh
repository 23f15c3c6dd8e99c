#!/usr/bin/env bash
# Each fault is found at its line, by its own check alone and by all of them together.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
export OPENCUDA_DEVICES=virtual:sm_90,sm_90 OPENCUDA_CHECK_TIMEOUT=0.05

for source in "$ROOT"/tests/cli/check/faults.{cu,c}; do
  opencuda -arch 90 -g "$source" -o faults
  mapfile -t planted < <(sed -nE '\|// (\w+): (\w+): |{=;s|.*// (\w+): (\w+): |\1 \2 |p}' "$source" | paste - -)
  ((${#planted[@]} > 10)) || fail "the cases of $source were not found"
  for fault in "${planted[@]}"; do
    read -r line name kind text <<<"$fault"
    for checks in "$kind" all; do
      OPENCUDA_CHECK=$checks fails ./faults "$name"
      prints "${source##*/}:$line: $kind: $text"
    done
  done
done
