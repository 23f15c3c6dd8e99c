#!/usr/bin/env bash
# What NVIDIA's tools say of our cubins and of nvcc's: registers, spills, vector loads and length.
# Then what is left of the runtime in the OpenMP forms of the same kernels.
#
#   quality.sh [ARCH...]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=${OPENCUDA_BUILD:-$here/../../build}/bin:$PATH
PATH=$PATH:$(opencuda --version | sed -n 's/^CUDA .* in //p')/bin
PATH=$PATH:${XDG_DATA_HOME:-$HOME/.local/share}/opencuda/cuda/bin
(($#)) || set -- sm_80 sm_90 sm_120

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export LC_ALL=C

# describe PTX ARCH: a line for each kernel, with its name, registers, bytes of stack, of spills and
# of shared memory, instructions, and the widths of its loads from global and shared memory.
describe() {
  ptxas -arch="$2" -v "$1" -o cubin 2>usage
  cuobjdump -sass cubin | awk '
    function before(text) {
      return match($0, "[0-9]+ " text) ? substr($0, RSTART, RLENGTH) + 0 : 0
    }
    /Compiling entry function/ { split($0, quoted, "\047"); name = quoted[2]; registers[name] = 0 }
    /stack frame/ { stack[name] += before("bytes stack"); spills[name] += before("bytes spill st") }
    / Used / { registers[name] = before("registers"); shared[name] = before("bytes smem") }
    /Function :/ { name = $3 }
    $1 ~ /^\/\*[0-9a-f]+\*\/$/ && !/NOP/ {
      ++length_[name]
      if (match($0, / LD[GS]?(\.[A-Z0-9.]+)? /) && !/@!PT/) {
        load = substr($0, RSTART + 3, RLENGTH - 3)
        space = load ~ /^S/ ? "S" : "G"
        loads[name, space (match(load, /128|64|16|8/) ? substr(load, RSTART, RLENGTH) : 32)] = 1
      }
    }
    END {
      split("G8 G16 G32 G64 G128 S8 S16 S32 S64 S128", kinds)
      for (name in registers) {
        list = ""
        for (i = 1; i in kinds; ++i)
          if ((name, kinds[i]) in loads) list = list (list ? "," : "") kinds[i]
        print name, registers[name], stack[name], spills[name], shared[name], length_[name],
          list ? list : "-"
      }
    }' usage - | sort
}

compare_cuda() {
  echo "CUDA on $1, ours and nvcc's (G: global, S: shared)"
  join ours nvcc | awk '
    BEGIN {
      format = "%-14s %9s %7s %12s  %s\n"
      printf format, "kernel", "registers", "spills", "instructions", "bits loaded"
    }
    {
      printf format, $1, $2 " " $8, $4 " " $10, $6 " " $12, $7 == $13 ? $7 : $7 " and " $13
      registers += log($2 / $8)
      instructions += log($6 / $12)
      spilling += $4 > $10
      differing += $7 != $13
    }
    END {
      printf "geometric mean of ours/nvcc: registers %.3f, instructions %.3f\n",
        exp(registers / NR), exp(instructions / NR)
      printf "kernels that spill more: %d; with other loads: %d\n\n", spilling, differing
    }'
}

# The kernels are named after their function and line, and the remarks give each line's mode.
show_openmp() {
  echo "OpenMP on $1"
  describe openmp.ptx "$1" | awk '
    BEGIN {
      format = "%-14s %-8s %9s %6s %7s %12s  %s\n"
      printf format, "kernel", "mode", "registers", "stack", "shared", "instructions", "calls"
    }
    FILENAME == "remarks" { if (/target region is/) { split($0, part, ":"); mode[part[2]] = $6 }; next }
    FILENAME == "nvcc" { if ($1 == "saxpy") plain = $6; next }
    FILENAME == "openmp.ptx" {
      if (/\.(entry|func) /) { kernel = $NF; sub(/\(.*/, "", kernel) }
      calls[kernel] += /^\tcall/
      next
    }
    {
      match($1, /GLOBAL__N_1[0-9]+/)
      name = substr($1, RSTART + RLENGTH, substr($1, RSTART + 11, RLENGTH - 11))
      line = $1
      sub(/.*_l/, "", line)
      sub(/:/, "", mode[line])
      printf format, name, mode[line], $2, $3, $5, $6, calls[$1]
      if (name == "saxpy") saxpy = $6
      if (mode[line] == "SPMD" && $3 + calls[$1] > 0) ++burdened
    }
    END {
      printf "saxpy has %.2f times the instructions of nvcc\047s grid-stride loop\n", saxpy / plain
      printf "SPMD kernels with a stack frame or a call: %d\n\n", burdened
    }' remarks nvcc openmp.ptx -
}

for arch in "$@"; do
  opencuda --offload-arch="$arch" -O3 "$here/Kernels.cu" -o ours.ptx
  nvcc -arch="$arch" -O3 -ptx "$here/Kernels.cu" -o nvcc.ptx
  opencuda --offload-arch="$arch" -O3 -Rpass=offload -I "$here/../.." "$here/OpenMP.cpp" \
    -o openmp.ptx 2>remarks || { cat remarks >&2 && exit 1; }
  describe ours.ptx "$arch" >ours
  describe nvcc.ptx "$arch" >nvcc
  compare_cuda "$arch"
  show_openmp "$arch"
done
