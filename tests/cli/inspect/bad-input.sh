#!/usr/bin/env bash
# Wrong usage exits with 2; a bad file exits with 1 and does not hide the good ones.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda inspect --help
prints "Example:"
expect_status 2 opencuda inspect
expect_status 2 opencuda inspect --kernals x
prints "unknown option '--kernals'"
expect_status 2 opencuda inspect x --require
expect_status 2 opencuda inspect x --require sm_85
prints "nearest valid names" sm_86

expect_status 2 opencuda inspect x --require H1000
prints "unknown GPU 'H1000'" H100
expect_status 1 opencuda inspect x --require absent.csv
prints "cannot read 'absent.csv'"
expect_status 2 opencuda inspect x --ptx --json
expect_status 2 opencuda diff x
expect_status 2 opencuda extract
expect_status 2 opencuda prune x --keep 90

printf '.version 8.0\n.target sm_90\n' >./-good.ptx
: >empty
echo hello >text
head -c 5000 "$(command -v opencuda)" >short
expect_status 1 opencuda inspect absent empty text short -- -good.ptx
prints "absent: No such file" "empty: the file is empty" "text: not an ELF" \
  "short: the ELF file is damaged at offset 5000" "PTX compute_90"

OUTPUT=$(opencuda inspect --json empty 2>/dev/null) && fail "an empty file was accepted"
[[ $OUTPUT == "{"*"}" ]] || fail "standard output is not only JSON: $OUTPUT"
prints '"error": "the file is empty"'

succeeds opencuda inspect "$BASH"
prints "no GPU code"

expect_status 2 opencuda inspect --html text short
prints "would overwrite 'text'"
