#!/usr/bin/env bash
# Clang's <stdio.h> has `declare target` directives, which must not make a program load LLVM.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

printf '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint main(void) {}\n' >plain.c
OPENCUDA_CACHE=off succeeds opencuda --offload-arch=sm_80 plain.c
succeeds ldd a.out
omits omp
omits LLVM
