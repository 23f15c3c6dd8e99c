#!/usr/bin/env bash
# A folder of several programs, and a compile database; the output builds by itself when moved.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

write_program "my work/one/first try.cu" 'puts(argv[argc - 1]);'
write_program "my work/two/main.cu" 'int shared(void); printf("%d\n", shared());'
echo "int shared() { return 7; }" >"my work/lib.cpp"
mkdir "my work/two/include"
touch "my work/two/include/own.h"
echo '#include "own.h"' >>"my work/two/main.cu"
write_program "my work/three/main.cu" 'mistake'
expect_status 1 opencuda migrate -i "my work" -o out -t hip
succeeds jq -e '.programs | map([.folder, .error != null]) ==
  [["one", false], ["three", true], ["two", false]]' out/hip/report.json
mv out/hip "moved here"
succeeds make_alone -C "moved here" run ARGS=last
prints $'42\nlast' $'42\n7'

succeeds opencuda migrate -i "my work" -o some -t hip --filter 'one/*' --dry-run
omits main

write_program project/src/app.cu 'printf("%s %d\n", WORD, LIMIT + FROM_HEADER);'
sed -i '1a #include <settings.cuh>' project/src/app.cu
mkdir project/build
echo "#define FROM_HEADER 100" >project/build/settings.cuh
jq -n --arg folder "$PWD/project/build" --arg word "-DWORD=\"it's #\$1\"" '[{directory: $folder,
  file: "../src/app.cu", arguments: ["nvcc", "-I.", "-DLIMIT=(2*3)", $word, "-MD", "-MF",
  "app.d", "-c", "../src/app.cu"]}]' >project/build/compile_commands.json
succeeds opencuda migrate -i project/build/compile_commands.json -o db -t opencl --verify
prints "ran and matched"
[[ ! -e project/build/app.d ]] || fail "the build folder has changed"
succeeds make_alone -C db/opencl clean run
prints "it's #\$1 106"

# Other flags give the same sources, which must be built again.
write_program flagged.cu 'printf("%d\n", FORCED);'
echo "#define FORCED (LIMIT + 1)" >forced.cuh
for limit in 500 600; do
  succeeds opencuda migrate -i flagged.cu -o flagged -t hip -- -include forced.cuh -DLIMIT=$limit
  succeeds make_alone -C flagged/hip run
  prints $((limit + 1))
done
