#!/usr/bin/env bash
# Runs each mend's test with that mend switched off, or only those of the mends named. A test that
# still passes shows that Clang no longer needs the mend, or that the test is too weak.
set -euo pipefail
cd "$(dirname "$0")/.."

names=("$@")
(($#)) || mapfile -t names < <(sed -n 's/^MEND(\(.*\))$/\1/p' driver/mend/Mends.def)
status=0
for name in "${names[@]}"; do
  test=$(sed -n 's|^// Test: ||p' "$(find driver/mend -name "${name^}.cpp")")
  [[ $test == *.sh ]] && runner=bash || runner=tests/run-program.sh
  if OPENCUDA_SKIP_MENDS=$name timeout 300 "$runner" "$test" >/dev/null 2>&1; then
    echo "$name: $test passes without it"
    status=1
  else
    echo "$name: still needed"
  fi
done
exit $status
