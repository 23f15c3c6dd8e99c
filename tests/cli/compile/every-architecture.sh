#!/usr/bin/env bash
# Whatever ptxas can assemble for, suffixes included, can be built.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

toolkit=$(opencuda --version | sed -n 's/^CUDA .* in //p')
mapfile -t archs < <("$toolkit/bin/ptxas" --help | grep -oE "'sm_[0-9]+[af]?'" | tr -d "'" | sort -u)
((${#archs[@]} > 20)) || fail "ptxas lists only ${archs[*]}"

succeeds opencuda --offload-arch="${archs[*]}" k.c
list_images a.out
for arch in "${archs[@]}"; do
  [[ " $OUTPUT " == *" cubin:$arch "* ]] || fail "no $arch in $OUTPUT"
done

cat >family.cu <<'END'
#if defined(__CUDA_ARCH__) && __CUDA_ARCH_FAMILY_SPECIFIC__ != 1200
#error not a family target
#endif
__global__ void kernel() {}
END
succeeds opencuda -arch sm_120f -c family.cu
holds family.o "cubin:sm_120f ptx:sm_120f"
