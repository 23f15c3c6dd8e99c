#!/usr/bin/env bash
# opencuda-nvcc is silent where nvcc is, and nvcc's options and pragmas steer its warnings.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >quiet.cu <<'END'
#include <stdio.h>
struct Pair { int a, b; };;
class Private { int never; public: Private() : never(0) {} };
extern "C" Private fromC();
template <class T> struct Box { __host__ __device__ Box(T) {} };
template <class T> __host__ __device__ Box(T) -> Box<T>;
__device__ int onlyThere() {
#ifdef __CUDA_ARCH__
  return 1;
#endif
}
__global__ void kernel(int *out, unsigned count, int spareParameter) {
  for (int i = 0; i < count; ++i)
    out[i] = i && count || out[0];
  printf("%ld\n", (long long)count);
}
template <int... items> __device__ void addEach(int *out) { int ignored[] = {(*out += items)...}; }
__global__ void forEffect(int *out) {
  addEach<1, 2>(out);
  int before = atomicAdd(out, 1);
}
unsigned asUnsigned(int value) { return value; }
int sum(int count) {
  int values[count];
  Pair pairs[2] = {1, 2, 3, 4};
  values[0] = pairs[1].b;
  return [count, &values] { return values[0]; }();
}
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177, divide_by_zero
__device__ int suppressed(int x) {
  int idle;
  return x / 0;
}
#pragma nv_diagnostic pop
END
for compiler in nvcc opencuda-nvcc; do
  succeeds $compiler -c quiet.cu -Werror all-warnings -Xcompiler -Wall,-Wextra,-Wextra-semi,-Wconversion,-Werror
  [[ -z $OUTPUT ]] || fail "$compiler: $OUTPUT"
done

cat >loud.cu <<'END'
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177
#pragma nv_diagnostic pop
__global__ void kernel() { int idle; }
int host(int spare) { return 0; }
END
check() { opencuda-nvcc --no-toolkit -fdevice-syntax-only loud.cu "$@"; }
succeeds check -Xcompiler -Werror
prints_once "warning: unused variable 'idle'"
omits spare
fails check -Werror all-warnings
fails check -diag-error 177
succeeds check -Werror all-warnings -diag-suppress 550,177
succeeds check -Werror all-warnings -Xcudafe '--diag_suppress declared_but_not_referenced'
fails check -Xcompiler -Wextra,-Werror
prints "error: unused parameter 'spare'"

# This warning is one that a mend gives.
cat >loud.cu <<'END'
int host();
#ifdef QUIET
#pragma nv_diag_suppress 20011, 20014
#endif
template <class T> __host__ __device__ T both() { return host(); }
__global__ void kernel(int *out) { *out = both<int>(); }
END
succeeds check -Xcompiler -Werror
prints "warning: the __host__ function"
fails check -Werror all-warnings
fails check -Werror cross-execution-space-call
succeeds check -Werror all-warnings -diag-suppress 20011
succeeds check -Werror all-warnings -DQUIET
