#!/usr/bin/env bash
# Without an assembler there is PTX only; with one, cubins too.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

saxpy=$ROOT/samples/saxpy.c
succeeds opencuda --no-toolkit --offload-arch=sm_80,sm_90,sm_120 "$saxpy" -o saxpy
succeeds opencuda inspect saxpy
prints compute_80 compute_90 compute_120
omits cubin
OPENCUDA_DEVICES=virtual:sm_86,sm_90,sm_120 succeeds ./saxpy
prints "device 0 ran the code for sm_80" "device 1 ran the code for sm_90" "device 2 ran the code for sm_120"

succeeds opencuda --no-toolkit --ptxas=ptxas -arch 90 "$saxpy" -o saxpy
succeeds cuobjdump --list-elf saxpy
prints sm_90.cubin

cat >old-ptxas <<'END'
#!/bin/sh
echo "Cuda compilation tools, release 12.4, V12.4.131"
END
chmod +x old-ptxas
fails opencuda --no-toolkit --ptxas=./old-ptxas -arch 120 "$saxpy"
prints "sm_120 needs CUDA 12.8" "CUDA 12.4"
fails opencuda --no-toolkit --ptxas=./absent "$saxpy"
prints "cannot run the assembler './absent'"

expect_status 2 opencuda --no-toolkit -arch 90 "$saxpy" -o saxpy.cubin
prints "a cubin needs an assembler" --ptxas=PATH
expect_status 2 opencuda --no-toolkit --no-ptx "$saxpy"
prints "--no-ptx needs an assembler"
expect_status 2 opencuda --no-toolkit --cuda-path=/usr/local/cuda "$saxpy"
prints contradicts
