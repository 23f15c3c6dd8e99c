#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# gives EXPECTED FILTER: of the JSON in $OUTPUT.
gives() {
  local found
  found=$(jq -c "[.diagnostics[] | $2]" <<<"$OUTPUT")
  [[ $found == "$1" ]] || fail "$2 is $found, not $1, in:"$'\n'"$OUTPUT"
}
ours=(opencuda "--offload-arch=sm_80,sm_90,sm_120" -Wall -Werror --diagnostics=json)

cat >k.cu <<'END'
void onHost();
__global__ void k() {
#if __CUDA_ARCH__ == 900
  int unused;
#endif
  onHost();
}
END
expect_status 1 "${ours[@]}" -c k.cu
gives '["k.cu",6,3,"error",1]' 'select(.message | contains("onHost")) | .file, .line, .column, .severity, .notes[0].line'
expect_status 1 opencuda diagnostics -- nvcc -arch=sm_90 -ptx k.cu
gives '["k.cu",6,"nvcc"]' 'select(.severity == "error" and (.message | startswith("calling"))) | .file, .line, .tool'

sed -i /onHost/d k.cu
expect_status 1 "${ours[@]}" -c k.cu
gives '[3,"-Wunused-variable",["sm_90"],"unused variable '\''unused'\''"]' '.line, .code, .archs, .message'
succeeds opencuda diagnostics -- nvcc -arch=sm_90 -ptx k.cu
gives '[3,"warning","177-D",1]' '.line, .severity, .code, (.message | split("\n") | length)'

cat >assembly.cu <<'END'
__global__ void k(int *p) {
  *p = 1;
  asm volatile("frobnicate.u32;");
}
END
expect_status 1 "${ours[@]}" -c assembly.cu
gives '["ptxas","error",true,3]' 'select(.line) | .tool, .severity, (.file | endswith("assembly.cu")), .line'
fails nvcc -arch=sm_90 -lineinfo --keep -cubin assembly.cu
expect_status 1 opencuda diagnostics - <<<"$OUTPUT"
gives '["ptxas",true,3]' 'select(.line) | .tool, (.file | endswith("assembly.cu")), .line'

printf 'int absent(void);\nint main(void) { return absent(); }\n' >link.c
gcc -g -c link.c
expect_status 1 "${ours[@]}" link.o
gives '[true,2]' 'select(.tool == "linker") | (.file | endswith("link.c")), .line'
expect_status 1 "${ours[@]}" missing.cu
gives '["opencuda","error"]' '.tool, .severity'
succeeds "${ours[@]}" -c "$ROOT/samples/saxpy.c"
gives '[]' .
