#!/usr/bin/env bash
# `make install` in a fresh clone builds every file that it installs. The tests' own build has made
# them all already, so this asks a new build folder what it would do.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds cmake -S "$ROOT" -B fresh -G Ninja
succeeds make --dry-run -C "$ROOT" install BUILD="$PWD/fresh"
read -ra targets < <(sed -n 's/^cmake --build .* --target //p' <<<"$OUTPUT")
ninja -C fresh -t graph "${targets[@]}" | sed -n 's/.*\[label="\([^"]*\)"\]$/\1/p' >built

grep -rh '^ *file(INSTALL ' -A 3 --include=cmake_install.cmake fresh |
  sed -n "s|^ *\(.* FILES\)\? *\"$PWD/fresh/\([^\"]*\)\")\?$|\2|p" >installed
succeeds cat installed
prints bin/opencuda share/zsh/site-functions/_opencuda
while read -r file; do
  [[ -e fresh/$file || -L fresh/$file ]] || grep -qFx "$file" built ||
    fail "make install does not build $file"
done <installed
