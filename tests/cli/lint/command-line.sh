#!/usr/bin/env bash
# Flags, exit statuses and the three forms of output.
# shellcheck source=tests/cli/lint/sources.bash
source "$(dirname "$0")/sources.bash"

lint() { opencuda lint "$@" -- "${FLAGS[@]}"; }

succeeds lint clean.cu
[[ -z $OUTPUT ]] || fail "a clean file printed: $OUTPUT"
succeeds cudaguard --file warns.cu -- -x cuda "${FLAGS[@]}"
prints "warns.cu:3:3: warning: CG001: " "warns.cu:3:3: warning: CG002: "
expect_status 1 lint --warnings-as-errors warns.cu
prints "error: CG002"
expect_status 1 lint .
prints "fails.cu:2:23: error: CG003" "warns.cu:3:3"
omits CG000

succeeds lint --enable CG002,cg003 warns.cu
omits CG001
succeeds lint --disable launch-dimensions --disable CG003 warns.cu fails.cu
prints CG001
omits CG002
expect_status 2 lint --disable CG099 clean.cu
prints "unknown rule 'CG099'"
succeeds opencuda lint --list-rules
prints "CG013  missing-reduction"

[[ $(lint --json clean.cu) == "[]" ]] || fail "a clean file is not an empty array"
lint --json warns.cu | jq -e 'length == 2 and (.[1] | del(.message, .hint) ==
  {file: "warns.cu", line: 3, column: 3, severity: "warning", rule_id: "CG002"}
  and (.message | contains("2048")) and .hint != "")' >/dev/null || fail "wrong JSON"
cp warns.cu "a b.cu"
lint --sarif "$PWD/a b.cu" | jq -e '.version == "2.1.0" and (.runs[0] | .results[1] as $r |
  .tool.driver.rules[$r.ruleIndex].id == "CG002" and $r.ruleId == "CG002" and $r.level == "warning"
  and $r.locations[0].physicalLocation ==
    {artifactLocation: {uri: "a%20b.cu"}, region: {startLine: 3, startColumn: 3}})' >/dev/null ||
  fail "wrong SARIF"
