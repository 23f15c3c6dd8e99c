#!/usr/bin/env bash
# On the virtual GPU, in both models.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >fill.cu <<'END'
__global__ void fill(int *values) {
  const unsigned i = threadIdx.x;
  values[i] = 7;
}
int main(int argc, char **) {
  int *values = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));
  fill<<<1, 31 + argc>>>(values);
  return cudaFree(values);
}
END
cat >fill.c <<'END'
int main(int argc, char **argv) {
  int values[64];
#pragma omp target teams distribute parallel for map(from : values[0 : 32])
  for (int i = 0; i < 31 + argc; ++i)
    values[i] = 7;
  return values[0] != 7;
}
END

for place in fill.cu:3 fill.c:5; do
  source=${place%:*}
  succeeds opencuda run --devices sm_90 --check "$source"
  fails opencuda run --devices sm_90 --check "$source" -- one-too-many
  prints "$place: memory: out-of-bounds write"

  # It stops short of the end, where gdb 13 can lose a thread of the process on a busy machine.
  succeeds timeout 300 opencuda run --devices sm_90 --debug "$source" <<END
break $place
run
print blockIdx
delete
break exit
continue
printf "status %d\n", \$edi
END
  prints "hit Breakpoint 1" "values[i] = 7;" "{x = 0, y = 0, z = 0}" "status 0"
done
