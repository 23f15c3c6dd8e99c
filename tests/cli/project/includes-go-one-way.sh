#!/usr/bin/env bash
# A top-level folder includes only those below it, as docs/development.md draws them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

declare -A may_use=(
  [base]=""
  [targets]=""
  [offload]="base targets"
  [runtime]="base targets offload"
  [driver]="base targets offload"
  [tools]="base targets offload driver"
)

# violations TREE: the includes that go the wrong way, or round the rule by a relative path.
violations() {
  local folder other
  for folder in "${!may_use[@]}"; do
    for other in "${!may_use[@]}" tests benchmarks '\.\.'; do
      [[ " $folder ${may_use[$folder]} " == *" $other "* ]] ||
        grep -rnsE "^\s*#\s*include\s*[\"<]$other/" "$1/$folder" --exclude-dir=on-cuda || true
    done
  done
}

OUTPUT=$(violations "$ROOT")
[[ -z $OUTPUT ]] || fail "these includes go the wrong way:"$'\n'"$OUTPUT"

mkdir -p planted/driver
printf '#include "%s/X.h"\n' offload runtime tools >planted/driver/Wrong.cpp
OUTPUT=$(violations planted)
prints runtime/X.h tools/X.h
omits offload/X.h
