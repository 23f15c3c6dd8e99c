#!/usr/bin/env bash
# diff shows new spills, added kernels and smaller images, and is not misled by moved lines.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >kernels.cu <<'CUDA'
__global__ void BOUNDS mix(float *x, int n) {
  float a[48];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    a[i] = x[i * n];
#pragma unroll 1
  for (int j = 0; j < n; ++j)
#pragma unroll
    for (int i = 0; i < 48; ++i)
      a[i] = a[i] * a[(i + 1) % 48] + x[j];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    x[i * n] = a[i];
}
__global__ void same() {}
CUDA
sed 's/BOUNDS//' kernels.cu >old.cu
sed 's/BOUNDS/__launch_bounds__(1024, 2)/' kernels.cu >new.cu
echo '__global__ void extra() {}' >>new.cu
succeeds opencuda -arch 90 -c old.cu new.cu

succeeds opencuda diff old.o new.o
prints "mix(float*, int)" " -> 32 " "extra()" added "1 kernel unchanged"
expect_status 1 opencuda diff old.o new.o --check
prints "grew in 1 kernel"
succeeds opencuda diff new.o new.o --check
prints "no change"

succeeds opencuda extract new.o --kind cubin
spills=$(nvdisasm new.o.0.sm_90.cubin | grep -cE '\b(STL|LDL)')
succeeds opencuda diff old.o new.o --json --match mix
[[ $(jq -c '.kernels[] | [.before.spills, .after.spills]' <<<"$OUTPUT") == "[0,$spills]" ]] ||
  fail "nvdisasm shows $spills spills, and diff:"$'\n'"$OUTPUT"

succeeds opencuda -arch 90 -c old.cu --offload-compress -o compressed.o
succeeds opencuda diff old.o compressed.o --json
succeeds jq -e '.kernels == [] and .stored_bytes.after < .stored_bytes.before' <<<"$OUTPUT"

printf 'int main(void) {\n#pragma omp target\n;\n}\n' >before.c
printf '\n\nint main(void) {\n#pragma omp target\n;\n}\n' >after.c
succeeds opencuda -arch 90 before.c -o before
succeeds opencuda -arch 90 after.c -o after
succeeds opencuda diff before after --json
succeeds jq -e '.kernels == [] and .unchanged_kernels == 1' <<<"$OUTPUT"
