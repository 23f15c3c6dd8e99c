#!/usr/bin/env bash
# Rust keeps C's meaning, the host reaches its kernels in every way, and the PTX stands alone.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

for input in rust/semantics.cu rust/host.cu rust/sources opencl/intrinsics.cu; do
  name=${input%.cu}
  succeeds opencuda migrate -i "$ROOT/tests/migrate/cases/$input" -o "$name" -t rust
  succeeds make -s -C "$name/rust" run
  omits warning
  succeeds ptxas -arch sm_90 "$name/rust/build/kernels.ptx" -o /dev/null
done

mv rust/host/rust moved
succeeds env -i PATH=/usr/bin:/bin HOME="$HOME" XDG_DATA_HOME="${XDG_DATA_HOME:-}" \
  XDG_CACHE_HOME="${XDG_CACHE_HOME:-}" OPENCUDA_DEVICES=virtual make -s -C moved run
prints "0 wrong"
succeeds cat moved/build/kernels.ptx
prints ".visible .entry times_float_3(" ".visible .global .attribute(.managed) .align 4 .b8 hits[4]"
# The program's only image is Rust's.
succeeds opencuda inspect moved/build/host --json
succeeds jq -e '[.files[].images[].kind] == ["ptx"]' <<<"$OUTPUT"

fails make -C moved tools RUSTC=
prints "rustup component add"
