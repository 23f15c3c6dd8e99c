#!/usr/bin/env bash
# --verify says what it has seen, and no more.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

write_program job/app.cu 'FILE *data = fopen(argv[1], "r+"); printf("read %c\n", fgetc(data)); fputs("!", data);'
echo ab >job/data.txt
verify() { opencuda migrate -i job -o out -t hip --verify --args data.txt "$@"; }
succeeds verify
prints "ran and matched"
omits "status"
[[ $(<job/data.txt) == ab ]] || fail "a run has changed the input"

# An edited file is kept, and is what gets checked.
sed -i 's/\*= 2/*= 3/' out/hip/app.hip
expect_status 1 verify
prints 'ran and differed (the original printed "42" where the translation printed "63")'
expect_status 1 verify --ignore '^[0-9]+$'
prints "ran and matched"
sed -i 's/fputs("!", data)/return 5/' out/hip/app.hip
expect_status 1 verify
prints "the translation exited with status 5"
echo "nonsense" >>out/hip/app.hip
expect_status 1 verify
prints "did not build" "nonsense"

echo "__global__ void clear(int *value) { *value = 0; }" >library.cu
succeeds opencuda migrate -i library.cu -o library -t hip --verify
prints "only compiled (no source has a main function)"

write_program crash.cu '__builtin_trap();'
succeeds opencuda migrate -i crash.cu -o crash -t hip --verify
prints "only compiled (both were ended by signal 4)"

mkdir nothing
succeeds env PATH="$PWD/nothing" "$OPENCUDA_BUILD/bin/opencuda" migrate -i job -o bare -t hip --verify
prints "not checked (there is no make"
