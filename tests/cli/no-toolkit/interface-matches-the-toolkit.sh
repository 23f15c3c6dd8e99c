#!/usr/bin/env bash
# Every constant, record and function of our API headers is as in NVIDIA's.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

ours=$ROOT/runtime/own-toolkit/include
theirs=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")
if ! grep -qx '#define CUDA_VERSION 13000' "$theirs/cuda.h" || [[ $theirs == "$ours" ]]; then
  echo "there is no CUDA 13.0 to compare with"
  exit 0
fi
clang=$(sed -n 's/^OPENCUDA_LLVM_ROOT:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")/bin/clang++

api=("$ours"/cuda{,_runtime_api,Typedefs}.h "$ours"/opencuda/runtime_errors.h
  "$ours"/opencuda/driver_functions.h
  "$ours"/opencuda/{runtime,driver}_{attributes,flags,options,records}.h)
names() { sed '/^.ifdef __CUDA_API_VERSION_INTERNAL/,/^.endif/d' "${api[@]}" | grep -oP "$1" | sort -u; }
{
  printf '#include <%s>\n' cstdio typeinfo cuda.h cudaTypedefs.h cuda_runtime_api.h cuda_fp16.h \
    cuda_profiler_api.h
  cat <<'END'
#define SPELL(name) #name
#define VALUE(name) printf("%s = %ld\n", #name, (long)(name));
#define TYPE(type) printf("%s: %s\n", #type, typeid(type).name());
#define FUNCTION(f) printf("%s is %s: %s\n", #f, SPELL(f), typeid(f).name());
int main() {
END
  names '\b(cuda|CU)\w+(?= = )|^#define \K(cuda|CU)\w+(?= (\(|\d|CU_|cudaLaunchAttribute[^IV]))' |
    sed 's/.*/VALUE(&)/'
  names '\bPFN_\w+|^(} |typedef .*[ *])\K(cuda|CU)\w+(?=[;,])|\(\*\K(cuda|CU)\w+' | sed 's/.*/TYPE(&)/'
  names '^(cudaError_t |CUresult |const char \*)\K\w+(?=\()' | grep -v ^cuProfiler | sed 's/.*/FUNCTION(&)/'
  echo "}"
} >facts.cpp

for side in ours theirs; do
  for stream in "" -DCUDA_API_PER_THREAD_DEFAULT_STREAM; do
    "$clang" -w -isystem "${!side}" -isystem "${!side}/cccl" $stream facts.cpp -o facts \
      -Xclang -fdump-record-layouts-complete -Xclang -fdump-record-layouts-canonical >layouts
    ./facts
  done >"$side.facts"
  # One record a line, without the places of unnamed members.
  sed -E 's/[A-Za-z0-9_:]*\((unnamed|anonymous)[^)]*\)(::\([^)]*\))*//g; s/dsize=[0-9]+,//' layouts |
    awk -v RS= '{ gsub(/[ \n]+/, " "); sub(/ nvsize.*/, ""); print }' |
    grep -P '^[^|]*\| (struct|union) (cuda|CU|dim3|__half2? |[a-z]+[1-4](_\d+a)? )' |
    sort -u >"$side.records"
done

(($(wc -l <ours.facts) > 3000 && $(wc -l <ours.records) > 80)) || fail "too little was compared"
diff theirs.facts ours.facts || fail "those facts differ"
! comm -13 theirs.records ours.records | grep . || fail "those records differ"
