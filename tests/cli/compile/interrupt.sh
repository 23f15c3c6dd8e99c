#!/usr/bin/env bash
# Ctrl-C stops every job, keeps the old output and leaves no temporary file.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir tmp
echo precious >a.out
mkfifo started
cat >slow-ptxas <<END
#!/bin/sh
echo \$\$ >"$PWD/started"
exec sleep 600
END
chmod +x slow-ptxas

for signal in INT TERM; do
  TMPDIR=$PWD/tmp env --default-signal opencuda -arch 90 --ptxas="$PWD/slow-ptxas" k.c &
  driver=$!
  assembler=$(cat started)
  kill -$signal $driver
  status=0
  wait $driver || status=$?
  ((status == 128 + $(kill -l $signal))) || fail "status $status after SIG$signal"
  ! kill -0 "$assembler" 2>/dev/null || fail "the assembler still runs"
  [[ -z $(ls tmp) ]] || fail "left behind: $(ls tmp)"
  [[ $(cat a.out) == precious ]] || fail "a.out was replaced"
done
