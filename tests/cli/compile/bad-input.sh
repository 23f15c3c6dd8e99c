#!/usr/bin/env bash
# One clear message, a non-zero status, and nothing lost or left behind.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir tmp folder.c
export TMPDIR=$PWD/tmp
echo precious >a.out
cp k.c original.c

# refuses STATUS TEXT ARGUMENT...
refuses() {
  expect_status "$1" opencuda "${@:3}"
  prints "$2"
  [[ $(cat a.out) == precious ]] || fail "a.out was replaced"
  [[ -z $(ls tmp) ]] || fail "left behind: $(ls tmp)"
}

refuses 2 "no input files"
refuses 1 "cannot read 'absent.c': No such file" absent.c
refuses 1 "cannot read 'folder.c': it is a folder" folder.c
refuses 2 "unknown flag '--frobnicate'" --frobnicate k.c
refuses 2 "unknown GPU architecture '8.0a'" -arch 8.0a k.c
refuses 1 "c++99" -std=c++99 k.cu
refuses 1 "cannot write 'absent/out'" k.c -o absent/out
refuses 2 "would overwrite the input" k.c -o ./k.c
refuses 1 "cannot run the assembler 'absent'" --ptxas=absent k.c
refuses 1 "is not a CUDA toolkit" --cuda-path=tmp k.c
refuses 1 "failed" --ptxas=false k.c
refuses 1 "cannot write" -E k.c -o /dev/full
echo 'int main(void) { return nothing; }' >bad.c
refuses 1 "undeclared identifier 'nothing'" bad.c
echo 'int absent(void); int main(void) { return absent(); }' >unresolved.c
refuses 1 "undefined symbol: absent" unresolved.c
same_bytes k.c original.c

# A damaged object is found out before its bitcode is read.
succeeds opencuda -c k.c
offset=$(LC_ALL=C grep -obUaP 'BC\xc0\xde' k.o | cut -d: -f1)
printf 'damage' | dd of=k.o bs=1 seek=$((offset + 100)) conv=notrunc status=none
refuses 1 "device code is damaged" k.o
