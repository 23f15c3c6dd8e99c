#!/usr/bin/env bash
# The cache is used, is never stale, and survives damage.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

export OPENCUDA_CACHE=$PWD/cache
mkdir first second
echo '#define VALUE 1' >second/settings
printf '#include <settings>\nint main(void) { return VALUE; }\n' >value.c

builds_to() {
  succeeds opencuda -isystem "$PWD/first" -isystem "$PWD/second" "${@:2}" value.c
  expect_status "$1" ./a.out
}
entries() { find cache -name 'llvmcache-*' -printf '%f %i\n' | sort; }
# A header that has only just changed is not stored.
settle() { sleep 3.1; }

settle
builds_to 1
stored=$(entries)
[[ -n $stored ]] || fail "nothing was stored"
builds_to 1
[[ $(entries) == "$stored" ]] || fail "the entry was made again"
[[ $(stat -c %a cache/*) == 700 ]] || fail "the cache is not private"

for entry in cache/*/llvmcache-*; do
  printf 'damage' | dd of="$entry" bs=1 seek=2000 conv=notrunc status=none
done
builds_to 1
[[ $(entries) != "$stored" ]] || fail "the damaged entry stayed"

touch -r second/settings old-time
echo '#define VALUE 2' >second/settings
touch -r old-time second/settings
settle
builds_to 2

echo '#define VALUE SHADOW' >first/settings
fails opencuda -isystem "$PWD/first" -isystem "$PWD/second" value.c
prints SHADOW
builds_to 3 -DSHADOW=3
OPENCUDA_CACHE=/dev/null/impossible builds_to 4 -DSHADOW=4
