#!/usr/bin/env bash
# Every target marks what it cannot translate, in the output, both reports and the status.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

cat >lane.cu <<'END'
#include <stdio.h>
__global__ void lane(unsigned *out) {
  unsigned id;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));
  *out = id;
}
int main() {
  unsigned *out;
  cudaMalloc(&out, 4);
  lane<<<1, 1>>>(out);
}
END
status=0
opencuda migrate -i lane.cu -o out --json >all.json || status=$?
[[ $status == 1 ]] || fail "the status is $status"
succeeds jq -e '.version == 1 and (.targets | map(.target) == ["hip", "sycl", "opencl", "rust"])' all.json
for target in hip sycl opencl rust; do
  succeeds jq -e '.version == 1 and (.programs[0] | .verification.result == "not checked" and
    (.todos | map([.file, .line]) | unique == [["lane.cu", 4]]))' "out/$target/report.json"
  succeeds grep "lane.cu:4 .*PTX" "out/$target/report.md"
  succeeds grep -r --exclude='report.*' --exclude-dir=opencuda "TODO(opencuda).*PTX" "out/$target"
done

succeeds opencuda migrate --list-apis --json
succeeds jq -e '.apis | .hip.cudaMalloc == "hipMalloc" and all(has("__syncthreads"))' <<<"$OUTPUT"
