#!/usr/bin/env bash
# Builds each probe of the tables beside this script with nvcc and with opencuda-nvcc, plain and with
# -G, for each architecture, and prints what does not go as its table says.
#
#   run.sh [--seed N] [TABLE...]
#
# A seed picks one architecture and mode for each table, and some of the refused probes.
# COMPILERS and ARCHS replace the lists below.
#
# A probe starts with `=== NAME WORD...`. Its code lies in a namespace of that name, where PROBE
# stands for the name, and KERNEL for the start of a kernel with C linkage. The words are:
#   sm_NN     it needs this architecture
#   warns     it gets a warning; the others get none from us
#   refused   it gets an error
#   differs   nvcc builds it and we refuse it, as docs/nvcc.md says
#   global    it has no namespace
# These lines may follow the code:
#   ptx: REGEX       matches the PTX, whose white space is reduced to single spaces
#   optimised: REGEX the same, but not under -G
#   gives: NUMBER    is what the kernel `PROBE(int *out)` stores, run by one thread
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
read -ra compilers <<<"${COMPILERS:-nvcc opencuda-nvcc}"
read -ra archs <<<"${ARCHS:-75 80 90 100 120}"
seed=
if [[ ${1-} == --seed ]]; then
  seed=$2 RANDOM=$2
  shift 2
fi
(($#)) || set -- "$here"/*.probes
mapfile -t tables < <(realpath "$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

builds=0 faults=0
declare -A words code expectations

fault() {
  echo "$setting: $*"
  faults=$((faults + 1))
}

has() { [[ " ${words[$1]} " == *" $2 "* ]]; }

read_table() {
  local line name rest
  names=()
  while IFS= read -r line; do
    case $line in
      '=== '*)
        read -r _ name rest <<<"$line"
        names+=("$name")
        words[$name]=$rest code[$name]='' expectations[$name]=''
        ;;
      'ptx: '* | 'optimised: '* | 'gives: '*) expectations[$name]+=${line//PROBE/$name}$'\n' ;;
      *) ((${#names[@]} == 0)) || code[$name]+=${line//PROBE/$name}$'\n' ;;
    esac
  done <"$1"
}

exists_for_arch() { [[ ! ${words[$1]} =~ sm_([0-9]+) ]] || ((arch >= BASH_REMATCH[1])); }

write_program() {
  local name
  echo '#define KERNEL extern "C" __global__ void'
  printf '#include <%s>\n' array cassert cstdio initializer_list new type_traits utility
  for name in "$@"; do
    has "$name" global || echo "namespace in_$name {"
    printf '#line 1 "%s.probe"\n%s#line 1 "program"\n' "$name" "${code[$name]}"
    has "$name" global || echo '}'
  done
  printf '%s\n' 'void report(const char *name, int *out) {' \
    '  printf("%s %d\n", name, cudaDeviceSynchronize() ? -1 : *out);' '}'
  echo 'int main() { int *out; cudaMallocManaged(&out, 64);'
  for name in "$@"; do
    [[ ${expectations[$name]} != *gives:* ]] ||
      echo "*out = 0; $(has "$name" global || echo "in_$name")::$name<<<1, 1>>>(out);" \
        "report(\"$name\", out);"
  done
  echo '}'
}

# Leaves the messages in `log`.
build() {
  builds=$((builds + 1))
  write_program "$@" >program.cu
  # The PTX in nvcc's object has lost its comments.
  local keep=
  [[ $compiler != nvcc ]] || keep=-keep
  "$compiler" -std=c++20 --extended-lambda --expt-relaxed-constexpr -arch="sm_$arch" ${mode:+"$mode"} \
    $keep -c program.cu -o program.o >log 2>&1
}

check_expectations() {
  local kind value
  while read -r kind value; do
    case $kind$mode in
      ptx:* | optimised:) grep -Eq -- "$value" ptx || fault "$1: the PTX lacks $value" ;;
      gives:*) grep -qx "$1 $value" results || fault "$1: not $value: $(grep "^$1 " results)" ;;
    esac
  done <<<"${expectations[$1]}"
}

check_accepted() {
  local name warning
  if ! build "$@"; then
    fault "refused:"$'\n'"$(grep -E 'error|fatal' log)"
    return
  fi
  [[ $compiler == nvcc ]] || opencuda inspect program.o --ptx >program.ptx
  tr -s ' \t\n' ' ' <program.ptx >ptx
  opencuda program.o -o program
  OPENCUDA_DEVICES=virtual:sm_$arch timeout 120 ./program >results || fault 'the program failed'
  for name in "$@"; do
    check_expectations "$name"
    warning=$(grep -Em1 "^$name\.probe.*warning" log) || true
    if has "$name" warns; then
      [[ $warning ]] || fault "$name: no warning"
    elif [[ $warning && $compiler != nvcc ]]; then
      fault "$warning"
    fi
  done
}

check_refused() {
  if build "$1"; then
    fault "$1: accepted"
  elif [[ $compiler != nvcc ]] && has "$1" refused && ! grep -q "$1\.probe" log; then
    fault "$1: refused without its line: $(head -n 1 log)"
  fi
}

check_setting() {
  local name accepted=()
  for name in "${names[@]}"; do
    [[ $compiler == nvcc ]] || ! has "$name" differs || continue
    ! exists_for_arch "$name" || has "$name" refused || accepted+=("$name")
  done
  ((${#accepted[@]} == 0)) || check_accepted "${accepted[@]}"
}

# Each takes a build of its own, and neither the architecture nor the mode matters.
check_refusals() {
  local name
  arch=90 mode=
  for name in "${names[@]}"; do
    if has "$name" refused || has "$name" differs && [[ ! $seed || $((RANDOM % 8)) == 0 ]]; then
      for compiler in "${compilers[@]}"; do
        setting=$compiler
        if [[ $compiler != nvcc ]] || has "$name" refused; then
          check_refused "$name"
        fi
      done
    fi
  done
}

probes=0
for table in "${tables[@]}"; do
  read_table "$table"
  probes=$((probes + ${#names[@]}))
  chosen_archs=("${archs[@]}") modes=('' -G)
  [[ ! $seed ]] || chosen_archs=("${archs[RANDOM % ${#archs[@]}]}") modes=("${modes[RANDOM % 2]}")
  for arch in "${chosen_archs[@]}"; do
    for mode in "${modes[@]}"; do
      for compiler in "${compilers[@]}"; do
        setting="$compiler sm_$arch${mode:+ $mode}"
        check_setting
      done
    done
  done
  check_refusals
done
echo "$probes probes, $builds builds, $faults faults"
((faults == 0))
