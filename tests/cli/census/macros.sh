#!/usr/bin/env bash
# Each pass has the macros that nvcc defines for it, and none that nvcc keeps for other options.
# With arguments, it tries those architectures too.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

command -v nvcc >/dev/null || exit 0

settings=("75" "90a -G -rdc=true -default-stream per-thread"
  "120f --extended-lambda --expt-relaxed-constexpr -use_fast_math" "$@")

# flags_for ARCHITECTURE FLAG...
flags_for() { echo "-gencode arch=compute_$1,code=compute_$1 ${*:2}"; }

touch macros.cu
for index in "${!settings[@]}"; do
  # shellcheck disable=SC2046,SC2086
  nvcc $(flags_for ${settings[index]}) --dryrun -c macros.cu 2>&1 | grep -F ' -E ' >passes
  grep -v -- -D__CUDA_ARCH__= passes | grep -oP ' -D\K\S+' >"host$index"
  grep -- -D__CUDA_ARCH__= passes | grep -oP ' -D\K\S+' >"device$index"
done
# Our build number is 0.
names=$(cut -d= -f1 host* device* | sort -u | grep -vx __CUDACC_VER_BUILD__)
(($(wc -l <<<"$names") > 12)) || fail "too few macros: $names"

# expectations FILE: an undefined macro stands for its own name.
expectations() {
  local name value
  for name in $names; do
    value=$(sed -n "s/^$name\$/1/p; s/^$name=//p" "$1" | head -n 1)
    echo "static_assert(!__builtin_strcmp(SPELL($name), \"${value:-$name}\"), SPELL($name));"
  done
}

for index in "${!settings[@]}"; do
  cat >macros.cu <<END
#define QUOTE(...) #__VA_ARGS__
#define SPELL(name) QUOTE(name)
#ifdef __CUDA_ARCH__
$(expectations "device$index")
#else
$(expectations "host$index")
#endif
END
  # shellcheck disable=SC2046,SC2086
  succeeds opencuda-nvcc $(flags_for ${settings[index]}) -c macros.cu
done
