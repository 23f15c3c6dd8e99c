# shellcheck shell=bash
# Sourced by the selection tests, which check the same things of a CUDA and an OpenMP program.
HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$HERE/../common.sh"

# build_both FLAG...: leaves ./cuda and ./openmp.
build_both() {
  opencuda "$@" "$HERE/arch.cu" -o cuda
  opencuda "$@" "$HERE/arch.c" -o openmp
}

# on LIST [VARIABLE=VALUE...] COMMAND...
on() { env OPENCUDA_DEVICES="virtual:$1" "${@:2}"; }

# on_mock [VARIABLE=VALUE...] COMMAND...: tests/mock/Mock.h lists the variables.
on_mock() { env OPENCUDA_DEVICES=auto LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock" "$@"; }
