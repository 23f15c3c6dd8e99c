#!/usr/bin/env bash
# Each mend is a row of the list and a file that says what it is for, and can be switched off.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

mends=$ROOT/driver/mend
sed -n 's/^MEND(\(.*\))$/\1/p' "$mends/Mends.def" | sort >rows
grep -rhoP '^(extern )?const Mend \K\w+(?= =)' "$mends" | sort | diff rows - ||
  fail "the rows of Mends.def are not the mends"
while read -r name; do
  succeeds head -n 12 "$(find "$mends" -name "${name^}.cpp")"
  prints "// Clang: " "// Right: " "// Test: "
  [[ -e $ROOT/$(sed -n 's|^// Test: ||p' <<<"$OUTPUT") ]] || fail "the test of $name does not exist"
done <rows

succeeds "$ROOT/scripts/check-mends.sh" lastValues
prints "lastValues: still needed"
echo 'int main(void) {}' >empty.c
OPENCUDA_SKIP_MENDS=lastValue expect_status 2 opencuda empty.c
prints "'lastValue' is not a mend" lastValues
