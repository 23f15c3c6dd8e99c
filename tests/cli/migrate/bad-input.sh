#!/usr/bin/env bash
# Each mistake is named, and leaves no output.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

write_program app.cu
expect_status 2 opencuda migrate -o out
prints "no input"
expect_status 2 opencuda migrate -i app.cu
prints "-o"
expect_status 2 opencuda migrate -i app.cu -o out -t metal
prints "unknown target 'metal'" "opencl"
expect_status 2 opencuda migrate -i app.cu -o out --verify --tolerance wide
prints "'wide'"
expect_status 1 opencuda migrate -i absent.cu -o out
prints "absent.cu"
mkdir empty
expect_status 1 opencuda migrate -i empty -o out
prints "no CUDA, C or C++ source in 'empty'"
expect_status 1 opencuda migrate -i app.cu -o out --filter '*.cpp'
prints "no source matches"
echo '[{"file":' >compile_commands.json
expect_status 1 opencuda migrate -i compile_commands.json -o out
prints "not a compile database"

write_program broken.cu "undeclared();"
expect_status 1 opencuda migrate -i broken.cu -o out
prints "broken.cu:11:3: error: use of undeclared identifier 'undeclared'"
[[ ! -e out ]] || fail "there is output"
