#!/usr/bin/env bash
# Two libraries hold the same object, and each has hidden variables of its own on the device too.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >state.c <<'END'
int kept, linked;
#pragma omp declare target(kept)
#pragma omp declare target link(linked)
int add(int step) {
  int sum;
  linked = step;
#pragma omp target map(to : linked) map(from : sum)
  sum = kept += linked;
  return sum;
}
END
succeeds opencuda -arch 90 -fPIC -fvisibility=hidden -c state.c
for name in one two; do
  echo "int add(int); int $name(int step) { return add(step); }" >$name.c
  succeeds opencuda -shared -fPIC $name.c state.o -o lib$name.so
done
echo 'int one(int), two(int); int main(void) { one(1); two(10); return one(2) + two(20); }' >main.c
succeeds opencuda main.c -L. -lone -ltwo "-Wl,-rpath,$PWD"
expect_status 33 ./a.out
succeeds nm -D libone.so
omits " kept"
