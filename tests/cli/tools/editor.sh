#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# Without --check-locations=0 clangd also tries every feature at every token, which takes long.
reads() { succeeds clangd-22 --check="$1" --check-locations=0; }

cp -r "$ROOT/samples" "my samples"
echo '__device__ inline int lane() { return threadIdx.x % warpSize + OFFSET; }' >"my samples/lane.cuh"
succeeds opencuda editor "my samples" -- -DOFFSET=1 -std=c++20
while read -r file; do
  reads "$file"
done < <(jq -r '.[].file' "my samples/compile_commands.json")
[[ $(jq length "my samples/compile_commands.json") == $(find "my samples" -name '*.c' -o -name '*.cu*' | wc -l) ]] ||
  fail "the database lacks a source"
succeeds opencuda editor "my samples"

# A file made later is covered, and its mistakes are seen.
printf 'int main(void) {\n#pragma omp target map(absent)\n  ;\n}\n' >"my samples/later.c"
fails clangd-22 --check="my samples/later.c" --check-locations=0
prints "undeclared identifier 'absent'"

# A build system's database is kept, with nvcc's flags taken out as it is read.
mkdir built
echo '__global__ void k(int *p) { __shared__ int s; s = WIDTH; *p = s; }' >built/k.cu
jq -n --arg folder "$PWD/built" '[{directory: $folder, file: "k.cu", command: ("nvcc -forward-unknown-to-host-compiler " +
  "-DWIDTH=4 --generate-code=arch=compute_90,code=[sm_90] -Xcompiler=-fPIC -rdc=true -x cu -c k.cu")}]' >built/compile_commands.json
succeeds opencuda editor built
prints kept
reads built/k.cu
echo "Index: {Background: Skip}" >built/.clangd
expect_status 1 opencuda editor built
prints --force
grep -q Skip built/.clangd || fail "the user's .clangd was replaced"

opencuda editor --json -- --offload-arch=sm_90 >facts.json
succeeds jq -c '.languages | [.cuda.macros.__CUDA_ARCH__, .cuda.device_macros.__CUDA_ARCH__, .c.macros._OPENMP, .c.device_macros.__NVPTX__]' facts.json
prints '[null,"900","202011","1"]'
succeeds jq -r '.languages.cuda.include_folders[]' facts.json
prints cu-include include/c++

# Each builtin in the catalogue can be used as its signature says.
{
  echo '#include <omp.h>'
  echo 'using T = unsigned;'
  jq -r '.builtins[] | if .kind == "function" then
      (.signature | capture("[(](?<all>.*)[)]").all | [splits(", ") | capture("(?<n>\\w+)$").n] | join(", ")) as $names |
      "\(if .model == "cuda" then "__device__" else "" end) \(.signature | sub("(?<n>\\w+)[(]"; "use\(.n)(")) { return \(.name)(\($names)); }"
    elif .kind == "variable" then "__device__ void use\(.name)() { [[maybe_unused]] \(.signature)Copy = \(.name); }"
    else "#ifndef \(.name)\n__attribute__((\(.name))) void use\(.name)();\n#endif" end' facts.json
} >builtins.cu
succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -fsyntax-only builtins.cu
