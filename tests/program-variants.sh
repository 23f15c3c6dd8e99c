# shellcheck shell=bash
# How a self-checking program is built, for the tests and for the gpu-check archive alike.
# A program is one source file, or a folder of sources that are compiled apart and linked.

# Prints one line of flags per build: those of its "// flags:" lines, or an empty line.
program_variants() {
  grep -rh '^// flags:' "$1" | sed 's|^// flags: *||' | grep '' || echo
}

# build_program PROGRAM OUTPUT FLAG...
build_program() {
  local program=$1 output=$2 sources
  shift 2
  mapfile -t sources < <(find "$program" -name '*.c' -o -name '*.cpp' -o -name '*.cu' | sort)
  "$OPENCUDA_BUILD/bin/opencuda" -Wall -Werror -I "$(dirname "${BASH_SOURCE[0]}")/include" \
    "$@" "${sources[@]}" -lm -o "$output"
}
