#!/usr/bin/env bash
# A program that links cuBLAS is told on the virtual GPU that it needs real hardware.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo 'int libraryCall(void) { return 0; }' >library.c
cat >main.c <<'END'
int libraryCall(void), cudaSetDevice(int);
int main(int argc, char **argv) { return libraryCall() || (argc > 1 && cudaSetDevice(0)); }
END
succeeds opencuda -shared -fPIC library.c -o libcublas.so
succeeds opencuda main.c -L. -lcublas "-Wl,-rpath,$PWD"
for arguments in "" with-runtime; do
  OPENCUDA_DEVICES=virtual succeeds ./a.out $arguments
  prints "links cuBLAS, which needs real hardware"
done
OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock MOCK_DEVICES=90 \
  succeeds ./a.out with-runtime
[[ $OUTPUT != *cuBLAS* ]] || fail "a real driver got the message"

# NVIDIA's runtime cannot use the virtual GPU at all, with or without such a library.
succeeds opencuda --cudart=nvidia main.c -L. -lcublas "-Wl,-rpath,$PWD"
OPENCUDA_DEVICES=virtual succeeds ./a.out
prints_once "NVIDIA's CUDA runtime (--cudart=nvidia), which needs real hardware"
OPENCUDA_DEVICES=auto LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock succeeds ./a.out
omits "needs real hardware"
