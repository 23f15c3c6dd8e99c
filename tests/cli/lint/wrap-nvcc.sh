#!/usr/bin/env bash
# The wrapped command runs only if lint finds no error, with its own words and status.
# shellcheck source=tests/cli/lint/sources.bash
source "$(dirname "$0")/sources.bash"

cat >nvcc <<'EOF'
#!/bin/sh
printf '<%s>' "$@"
exit 7
EOF
chmod +x nvcc

expect_status 7 cudaguard --wrap-nvcc -- ./nvcc -arch 90 -c warns.cu -o 'a b.o' -lm '' --help=no
prints "warning: CG002" "<-arch><90><-c><warns.cu><-o><a b.o><-lm><><--help=no>"
[[ $(cudaguard --wrap-nvcc -- ./nvcc -arch 90 warns.cu 2>/dev/null) == "<-arch><90><warns.cu>" ]] ||
  fail "findings are mixed with the command's output"

expect_status 1 cudaguard --wrap-nvcc -- ./nvcc -arch 90 -c fails.cu
prints "error: CG003"
omits "<-c>"
expect_status 1 cudaguard --warnings-as-errors --wrap-nvcc -- ./nvcc -arch 90 -c warns.cu
omits "<-c>"

expect_status 7 cudaguard --wrap-nvcc -- ./nvcc a.o b.o -o app
expect_status 7 cudaguard --wrap-nvcc -- ./nvcc --version
expect_status 1 cudaguard --wrap-nvcc -- ./absent --version
prints "cannot run './absent'"
