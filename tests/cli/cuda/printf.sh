#!/usr/bin/env bash
# Device printf formats as the host's does, and its text is out after a synchronisation.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >print.cu <<'EOF'
#include <cstdio>
__host__ __device__ void report(size_t size) {
  printf("%d %u %#x %c %s|%-6s|%%\n", -7, 4000000000u, 255, 'q', "text", "left");
  printf("%zu %lld %hd %lu\n", size, -(1ll << 40), short(-3), 1ul << 63);
  printf("%f %8.3f %e %g\n", 1.5f, 3.14159, 1e-20, 1e100);
  printf("%d %Lf %d\n", 1, size / 4.0L, 2);
}
__global__ void formats(size_t size) { report(size); }
__global__ void everyThread() { printf("thread %d.%d\n", blockIdx.x, threadIdx.x); }
int main(int argc, char **argv) {
  if (argv[1][0] == 'h')
    report(5000000000);
  if (argv[1][0] == 'd')
    formats<<<1, 1>>>(5000000000);
  if (argv[1][0] == 'm')
    everyThread<<<2, 40>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
EOF
succeeds opencuda --offload-arch=sm_90 print.cu -o print
diff <(./print host) <(./print device) || fail "the device formats differently"
diff <(./print many | sort) <(printf '%s\n' "done 0" "thread "{0,1}.{0..39} | sort) ||
  fail "each thread should print one whole line"
