#!/usr/bin/env bash
# The samples build and run without touching any file of NVIDIA's, even where there are some.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

headers=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")
nvidia="\"(${headers%/include}|/usr/local/cuda)|/(ptxas|libdevice|libcuda|libcudart|libnv[a-z-]*)[.\"]"
traced() { strace --follow-forks --seccomp-bpf -qq -z -e trace=%file -A -o calls "$@"; }

for sample in "$ROOT"/samples/*.c*; do
  ! grep -qE '#include <(thrust|cub|cuda/|cublas|curand|cooperative)' "$sample" || continue
  read -ra flags <<<"$(sed -n 's|^// flags:||p' "$sample" | head -n 1)"
  succeeds traced opencuda --no-toolkit -arch 90 "${flags[@]}" "$sample" -o sample
  omits "note:"
  succeeds traced ./sample
  prints right
done
grep -q 'openmp-device.bc' calls || fail "the trace misses the compiler's jobs"
! grep -E "$nvidia" calls | grep -v "$OPENCUDA_BUILD" || fail "those are NVIDIA's"

# The same trace does see a toolkit in use.
succeeds traced opencuda -arch 90 "$ROOT/samples/saxpy.c" -o sample
grep -qE "$nvidia" calls || fail "the pattern misses the toolkit"
