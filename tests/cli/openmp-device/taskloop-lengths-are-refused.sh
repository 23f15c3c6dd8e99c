#!/usr/bin/env bash
# An array of variable length that is lastprivate to a taskloop is an error.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >refused.c <<'EOF'
int last(int length) {
  int cells[length];
#pragma omp taskloop lastprivate(cells)
  for (int i = 0; i < 3; ++i)
    cells[0] = i;
  return cells[0];
}
EOF
fails opencuda --offload-arch=sm_90 -c refused.c
prints "refused.c:3:34: error: an array of variable length cannot be lastprivate to a taskloop"
