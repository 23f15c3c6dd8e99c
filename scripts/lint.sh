#!/usr/bin/env bash
# Formatting and static checks on every file that git knows or would add. With file names as
# arguments, on those alone.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${OPENCUDA_BUILD:-$PWD/build}
selection=("$@")

files() {
  git ls-files --cached --others --exclude-standard -- "${selection[@]}" | grep -E "$1" || true
}

in_parallel() { xargs --no-run-if-empty --max-procs "$(nproc)" -I {} "$@"; }

# Clang counts the warnings that it hid in system headers, even when quiet.
tidy_flags=(--quiet --extra-arg=-fno-caret-diagnostics)

echo "lint: clang-format"
files '\.(c|cpp|cu|h)$' | xargs --no-run-if-empty clang-format-22 --dry-run --Werror

echo "lint: shellcheck"
files '\.(sh|bash)$|(^|/)run$' | xargs --no-run-if-empty shellcheck --external-sources

echo "lint: clang-tidy on what CMake builds"
built=$(sed -n "s|^ *\"file\": \"$PWD/\(.*\)\",\?$|\1|p" "$build/compile_commands.json")
files '\.(c|cpp)$' | { grep -Fx "$built" || true; } |
  in_parallel clang-tidy-22 "${tidy_flags[@]}" -p "$build" {}

echo "lint: clang-tidy on what opencuda builds"
toolkit=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$build/CMakeCache.txt")
flags=(-I . -I tests/include -isystem "$toolkit" -isystem "$toolkit/cccl" -fopenmp
  -isystem /usr/include/x86_64-linux-gnu/mpich)
files '\.(c|cpp)$' | { grep -Fxv "$built" || true; } |
  in_parallel clang-tidy-22 "${tidy_flags[@]}" {} -- "${flags[@]}"
files '\.cu$' | in_parallel clang-tidy-22 "${tidy_flags[@]}" {} -- "${flags[@]}" \
  -x cuda --cuda-host-only -nogpuinc -nogpulib -Xclang -target-sdk-version=12.9 \
  -Xclang -fcuda-allow-variadic-functions \
  -isystem "$build/lib/opencuda/cu-include" -include __opencuda_prelude.h
