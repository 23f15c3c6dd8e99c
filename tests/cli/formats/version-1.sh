#!/usr/bin/env bash
# Files that release 0.1.0 built for sm_80 from the sources beside them. Never rebuild them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
stored=$ROOT/tests/cli/formats/1

runs() {
  succeeds env LD_LIBRARY_PATH="$OPENCUDA_BUILD/lib/opencuda" OPENCUDA_DEVICES=virtual:sm_86 "$1"
  prints "stored kernel" "stored region: 4950"
}

runs "$stored/program"
for object in cuda.o cuda-rdc.o; do
  succeeds opencuda "$stored/openmp.o" "$stored/$object"
  runs ./a.out
done
succeeds opencuda inspect --require sm_86,sm_120 "$stored/program" "$stored"/*.o
