#!/usr/bin/env bash
# Code that counts on 32 lanes gets a warning, and no other code does.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

source=$ROOT/tests/migrate/cases/hip/lanes.cu
succeeds opencuda migrate -i "$source" -o out -t hip
warned=$(jq '.programs[0].warnings[] | select(.subject == "32 lanes") | .line' out/hip/report.json)
marked=$(grep -n '// assumes$' "$source" | cut -d: -f1)
[[ $(sort -n <<<"$warned") == "$marked" ]] || fail "warned of"$'\n'"$warned"$'\n'"not"$'\n'"$marked"
succeeds cat out/hip/report.md
prints "warpSize may be 64"
