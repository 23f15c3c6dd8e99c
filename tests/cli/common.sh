# shellcheck shell=bash
# Sourced by every command-line test: a scratch folder, the built tools on PATH, and assertions.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
OPENCUDA_BUILD=${OPENCUDA_BUILD:-$ROOT/build}
PATH=$OPENCUDA_BUILD/bin:$PATH:${XDG_DATA_HOME:-$HOME/.local/share}/opencuda/cuda/bin
export OPENCUDA_DEVICES=virtual
unset OPENCUDA_LOG CUDA_VISIBLE_DEVICES

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect_status STATUS COMMAND...: STATUS is a number or "failure". Leaves both streams in $OUTPUT.
expect_status() {
  local wanted=$1 status=0
  shift
  OUTPUT=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" || ($wanted == failure && $status != 0) ]] ||
    fail "$* exited with $status, not $wanted:"$'\n'"$OUTPUT"
}

succeeds() { expect_status 0 "$@"; }
fails() { expect_status failure "$@"; }

# The last command's output has every given text.
prints() {
  local text
  for text in "$@"; do
    [[ $OUTPUT == *"$text"* ]] || fail "no \"$text\" in:"$'\n'"$OUTPUT"
  done
}

omits() { [[ $OUTPUT != *"$1"* ]] || fail "unexpected \"$1\" in:"$'\n'"$OUTPUT"; }

prints_once() {
  [[ $(grep -cF -- "$1" <<<"$OUTPUT") == 1 ]] || fail "\"$1\" is not once in:"$'\n'"$OUTPUT"
}
