#!/usr/bin/env bash
# Every name that a translation may use is in AMD's headers, and in ours for CUDA. Left out are the
# libraries, fields, and what is listed as needing ROCm 6.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

opencuda migrate --list-apis -t hip --json |
  jq -r '.apis.hip | to_entries[] | select(.key | contains("::") | not) | .value' |
  grep -Ex '[A-Za-z_]\w*' | grep -Eiv '^_?hip(blas|fft|rand|sparse)' |
  grep -Evx '__(inline|noinline|restrict|NVCC|HIP_DEVICE_COMPILE)__|cooperative_groups' | sort -u >names
[[ $(wc -l <names) -gt 1000 ]] || fail "too few names"

write_program all.cu
succeeds opencuda migrate -i all.cu -o out -t hip
{
  printf '#include <%s.h>\n' hip/hip_complex hip/hip_fp16 hip_compat cuda_versions math
  echo "namespace names {"
  sed 's/.*/#ifndef &\nusing ::&;\n#endif/' names
  echo "}"
} >>out/hip/all.hip
succeeds make_alone -C out/hip check-amd all
