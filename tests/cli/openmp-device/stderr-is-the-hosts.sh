#!/usr/bin/env bash
# What a region writes to stderr and to stdout arrives there, in whole messages, even if it aborts.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >streams.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  // Together these go round the host's buffer.
  for (int round = 0; round < 3; ++round) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1000; ++i)
      fprintf(stderr, "%0500d\n", 1000 * round + i);
  }
#pragma omp target
  {
    fprintf(stdout, "%s %.1f", "result", 0.25);
    fwrite("!?", 1, 1, stdout);
    fputs("giving up", stderr);
    fputc('\n', stderr);
    fflush(stderr);
    if (argc > 1)
      abort();
  }
}
EOF
succeeds opencuda --offload-arch=sm_90 streams.c
./a.out >out 2>err
[[ $(<out) == "result 0.2!" ]] || fail "stdout has: $(head -c 200 out)"
diff -q <(sort err) <(seq -f %0500g 0 2999 && echo "giving up") || fail "stderr has other lines"
fails ./a.out abort
prints "giving up" "abort() was called"
