#!/usr/bin/env bash
# Whatever happens to the cache, the output has the bytes of a build without it.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

printf '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n' >hello.c
OPENCUDA_CACHE=off opencuda -c hello.c -o wanted.o
export OPENCUDA_CACHE=$PWD/cache

builds_right() {
  succeeds "$@" opencuda -c hello.c
  same_bytes wanted.o hello.o
  rm hello.o
}
entries() { find cache -name 'llvmcache-*' | wc -l; }

# Side by side, from nothing.
seq 8 | xargs -P 8 -I {} opencuda -c hello.c -o {}.o
for number in {1..8}; do
  same_bytes wanted.o "$number.o"
done
[[ $(entries) == 1 ]] || fail "not one entry: $(ls -R cache)"
entry=$(echo "$PWD"/cache/*/llvmcache-*)

truncate --size=1000 "$entry"
builds_right

# A disk that is full, and one that is read-only.
mkdir disk
if unshare --map-root-user --mount true; then
  for options in size=8k ro; do
    builds_right unshare --map-root-user --mount \
      sh -c "mount -t tmpfs -o $options none disk && exec \"\$@\"" - env OPENCUDA_CACHE=disk
  done
else
  echo "not tried, since this user cannot mount: a full or read-only disk"
fi

# Killed as it stores an entry, while it is its turn to make that.
rm "$entry"
fails strace -f -o /dev/null -P "${entry%/*}/llvmcache.timestamp" -e inject=%file:signal=KILL \
  opencuda -c hello.c
builds_right

# Others could plant headers here, so it is not used.
rm "$entry"
chmod 777 cache/*
builds_right
[[ ! -e $entry ]] || fail "a folder that anyone can write was used"
chmod 700 cache/*

# Beyond the size bound, what was used longest ago goes.
truncate --size=3G "${entry%/*}/llvmcache-large"
touch --date=yesterday cache/*/*
builds_right
[[ ! -e ${entry%/*}/llvmcache-large ]] || fail "the cache was not pruned"
