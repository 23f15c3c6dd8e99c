#!/usr/bin/env bash
# Objects, archives and shared libraries link in any mix.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

cat >helper.c <<'END'
#pragma omp begin declare target device_type(nohost)
int onlyOnDevice(void) { return 42; }
#pragma omp end declare target
END
cat >unused.c <<'END'
#pragma omp begin declare target
int neverDefined(void);
#pragma omp end declare target
void unused(void) {
#pragma omp target
  neverDefined();
}
END
cat >main.c <<'END'
#pragma omp begin declare target device_type(nohost)
int onlyOnDevice(void);
#pragma omp end declare target
int main(void) {
  int answer = 0;
#pragma omp target map(from : answer)
  {
#ifdef __NVPTX__
    answer = onlyOnDevice();
#else
    answer = -1;
#endif
  }
  return answer;
}
END
succeeds opencuda -arch 80,90 -c helper.c unused.c main.c
holds main.o "bitcode:sm_80 bitcode:sm_90"
ar rcs libparts.a unused.o helper.o

# The archive gives the member that only device code needs, and keeps the other.
succeeds opencuda main.o -L. -lparts
holds a.out "cubin:sm_80 cubin:sm_90 ptx:sm_80 ptx:sm_90"
expect_status 42 ./a.out
succeeds opencuda -r main.o helper.o -o both.o
succeeds opencuda -arch 120 both.o
holds a.out "cubin:sm_120 ptx:sm_120"
expect_status 42 ./a.out

expect_status 1 opencuda main.o
prints_once "onlyOnDevice"
expect_status 1 opencuda -arch 75 main.o helper.o
prints "'main.c' has no device code for sm_75" "--offload-arch=sm_80,sm_90,sm_75"
succeeds opencuda -arch 90 -c helper.c
succeeds opencuda main.o helper.o
prints "leaving out sm_80" helper.c

fails g++ main.o
prints __opencuda_link_this_object_with_opencuda

succeeds opencuda -arch 90 -shared -fPIC -Dmain=first k.c -o libfirst.so
succeeds opencuda -arch 90 -c -Dmain=second k.c
echo 'int first(void), second(void); int main(void) { first(); second(); }' >host.c
succeeds opencuda -c host.c
succeeds g++ -r host.o -o plain.o
succeeds opencuda plain.o k.o -L. -lfirst "-Wl,-rpath,$PWD"
succeeds ./a.out
prints $'arch 900\narch 900'
