#!/usr/bin/env bash
# Intrinsics and fp16 give the same bits with our headers and library as with NVIDIA's.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

build() { succeeds opencuda -arch 90 -I "$ROOT/tests/include" "$ROOT/tests/cli/no-toolkit/intrinsics.cu" "$@"; }
build -o theirs
build -o ours --no-toolkit
./theirs >theirs.txt
./ours >ours.txt
(($(wc -l <ours.txt) > 150)) || fail "too few results"
diff theirs.txt ours.txt || fail "those differ"
