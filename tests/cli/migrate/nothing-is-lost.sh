#!/usr/bin/env bash
# The input is never changed, and edited output is overwritten only with --force.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

write_program src/app.cu
before=$(cksum src/app.cu)
succeeds opencuda migrate -i src -o src/out -t opencl --dry-run
prints "would write src/out/opencl/Makefile"
[[ ! -e src/out ]] || fail "--dry-run wrote something"

# Its own output is no input the second time.
succeeds opencuda migrate -i src -o src/out -t opencl
succeeds opencuda migrate -i src -o src/out -t opencl
[[ $(cksum src/app.cu) == "$before" ]] || fail "the input has changed"

echo "// mine" >>src/out/opencl/app.cpp
sed -i 's/Doubles/Really doubles/' src/app.cu
expect_status 1 opencuda migrate -i src -o src/out -t opencl
prints "src/out/opencl/app.cpp" "--force"
succeeds grep -q mine src/out/opencl/app.cpp
succeeds grep -q "Really doubles" src/out/opencl/kernels.cl
succeeds opencuda migrate -i src -o src/out -t opencl --force
fails grep -q mine src/out/opencl/app.cpp

echo '{"version": 99}' >src/out/opencl/.opencuda-migrate.json
expect_status 1 opencuda migrate -i src -o src/out -t opencl
prints "a later release" "--force"

mkdir -p taken/hip
echo "mine:" >taken/hip/Makefile
expect_status 1 opencuda migrate -i src/app.cu -o taken -t hip
succeeds grep -q mine taken/hip/Makefile

write_program here/hip/app.cu
echo "int helper() { return 1; }" >here/hip/helper.cpp
expect_status 1 opencuda migrate -i here/hip -o here -t hip --force
prints "is part of the input"
