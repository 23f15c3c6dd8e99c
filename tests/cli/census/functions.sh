#!/usr/bin/env bash
# A sample of the census of functions shows no difference from nvcc.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

command -v nvcc >/dev/null || exit 0

census() {
  succeeds "$OPENCUDA_BUILD/tests/census/functions/census-functions" results --constants=1 "$@"
  [[ $OUTPUT =~ agree:\ [0-9]{2} ]] || fail "too few probes ran: $OUTPUT"
}

census --seed=1 --sample=40 --only='^device.*built-in'
census --seed=1 --sample=40 --only='^device.*built-in' --no-toolkit
census --seed=2 --sample=40 --only='^host'
