#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

mkdir libs
echo 'int answer(void) { return 42; }' >answer.c
cat >main.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int answer(void);
int main(int argc, char **argv) {
  printf("%d %s %s\n", answer(), argv[argc - 1], dlopen("libplugin.so", RTLD_NOW) ? "plugin" : "");
  return 3;
}
END
gcc -shared -fPIC answer.c -o libs/libanswer.so
cp libs/libanswer.so libs/libplugin.so
gcc main.c libs/libanswer.so -o pathless
gcc main.c libs/libanswer.so -Wl,-rpath,/some/folder/of/libraries -o host

succeeds opencuda bundle host -o "my bundle/" --library libs/libplugin.so
succeeds opencuda bundle host -o partial --exclude 'libans*' --json
[[ $(jq -c .needs.libraries <<<"$OUTPUT") == '["libanswer.so"]' ]] || fail "$OUTPUT"
expect_status 1 opencuda bundle pathless -o dist
prints "link it with: -Wl,-rpath,"
expect_status 1 opencuda bundle host -o dist --with-virtual
prints "does not use OpenCUDA's runtime"
expect_status 1 opencuda bundle libs/libanswer.so -o dist
prints "is not a program"
expect_status 1 opencuda bundle main.c -o dist
rm -r libs
expect_status 1 opencuda bundle host -o dist
prints "cannot find libs/libanswer.so"
[[ -z $(compgen -G 'dist*' || true) ]] || fail "a failure left files behind"
ln -s "my bundle/bin/host" link
expect_status 3 ./link "two words"
prints "42 two words plugin"

opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror "$ROOT/tests/cli/selection/arch.cu" -o app
succeeds opencuda bundle app -o dist
prints "an NVIDIA GPU and its driver"
succeeds ls dist/lib
for unwanted in LLVM vgpu omp libc.so; do omits $unwanted; done
succeeds jq -c '[.version, .program, .virtual_gpu, .images[0:3]]' dist/manifest.json
prints '[1,"bin/app",false,["PTX compute_120","PTX compute_80","PTX compute_90"]]'
(cd dist && jq -r '.files[] | "\(.sha256)  \(.path)"' manifest.json | sha256sum --check --quiet)

fails dist/bin/app
prints "this program needs a real GPU" "--with-virtual"
succeeds env OPENCUDA_DEVICES=auto LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock" dist/bin/app
prints "mock: launch on device 0"

# A bundle is replaced, but nothing of the user's is.
succeeds opencuda bundle app -o dist
echo mine >dist/lib/notes.txt
expect_status 1 opencuda bundle app -o dist
prints "it holds 'lib/notes.txt'"
expect_status 1 opencuda bundle app -o dist/lib
expect_status 1 opencuda bundle app -o app
[[ -x app && -f dist/lib/notes.txt ]] || fail "a file was lost"
