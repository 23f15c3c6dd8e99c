#!/usr/bin/env bash
# Checks inspect against cuobjdump on real libraries: the whole list of images, and the figures of
# every kernel in a sample of cubins. Without arguments, it takes every library of the toolkit.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
opencuda=${OPENCUDA_BUILD:-$here/../../build}/bin/opencuda
toolkit=$("$opencuda" --version | sed -n 's/^CUDA .* in //p')
PATH=$PATH:$toolkit/bin:${XDG_DATA_HOME:-$HOME/.local/share}/opencuda/cuda/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C

# cuobjdump leaves the suffix f out of its names, and fails on a file with no device code.
same_images() {
  "$opencuda" inspect --json "$1" >"$scratch/listing"
  jq -r '.files[].images[] | select(.kind == "cubin" or .kind == "ptx") |
    (.arch | rtrimstr("f")) + "." + .kind' "$scratch/listing" >"$scratch/images"
  { cuobjdump -lelf -lptx "$1" 2>/dev/null || true; } |
    sed -nE 's/^(ELF|PTX) file.*\.(sm_[0-9]+a?)f?\.(cubin|ptx)$/\2.\3/p' | cmp - "$scratch/images"
}

# Up to SAMPLES cubins, evenly spaced, of the architectures in ARCHS.
sample_cubins() {
  local arch
  rm -rf "$scratch/cubins"
  for arch in ${ARCHS:-sm_90 sm_120}; do
    "$opencuda" extract "$1" --kind cubin --arch "$arch" -o "$scratch/cubins" 2>/dev/null || true
  done | awk -v most="${SAMPLES:-8}" '{ path[NR] = $0 }
    END { for (i = 1; i <= NR; i += int((NR + most - 1) / most)) print path[i] }'
}

our_figures() {
  "$opencuda" inspect --json --kernels "$1" | jq -r '.files[].images[].kernels[] |
    "\(.name) \(.registers) \(.stack_bytes // "UNKNOWN") \(.shared_bytes) \(.constant_bytes)"' | sort
}

# Only a kernel has a constant bank 0.
their_figures() {
  cuobjdump -res-usage "$1" | sed -nE '/^ Function /{N
    s/ Function (.*):\n *REG:([0-9]+) STACK:(\w+) SHARED:([0-9]+) .*CONSTANT\[0\]:([0-9]+).*/\1 \2 \3 \4 \5/p
  }' | sort
}

if (($# == 0)); then
  mapfile -t libraries < <(find "$toolkit/" -type f \( -name 'lib*.so*' -o -name 'lib*.a' \) | sort)
  set -- "${libraries[@]}"
fi
status=0
for library in "$@"; do
  same_images "$library" || status=1
  kernels=0
  while read -r cubin; do
    our_figures "$cubin" >"$scratch/figures"
    their_figures "$cubin" | diff - "$scratch/figures" || status=1
    ((kernels += $(wc -l <"$scratch/figures"))) || true
  done < <(sample_cubins "$library")
  printf '%-40s %6d images %6d kernels\n' "${library##*/}" "$(wc -l <"$scratch/images")" $kernels
done
exit $status
