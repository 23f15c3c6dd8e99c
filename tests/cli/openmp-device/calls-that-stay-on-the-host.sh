#!/usr/bin/env bash
# A call through a pointer that leads to no device code ends the program, and says why.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >library.cpp <<'EOF'
int twice(int value) { return 2 * value; }
#pragma omp declare target to(twice) indirect
struct Base {
  virtual int get();
};
struct Foreign : Base {
  int get() override { return 1; }
};
Base *foreign() { return new Foreign; }
EOF
cat >main.cpp <<'EOF'
int twice(int value);
extern "C" int getpid();
struct Base {
  virtual int get();
};
int Base::get() { return getpid(); }
Base *foreign();
int main(int, char **arguments) {
  const char choice = arguments[1][0];
  int (*function)(int) = twice, result = 0;
  Base *object = choice == 'f' ? foreign() : new Base;
#pragma omp target map(result, object[ : 1]) firstprivate(function)
  result = choice == 'i' ? function(1) : object->get();
}
EOF
opencuda --offload-arch=sm_90 -shared -fPIC library.cpp -o library.so
opencuda --offload-arch=sm_90 -Wno-openmp-mapping main.cpp ./library.so
export OPENCUDA_DEVICES=virtual:sm_90

fails ./a.out virtual
prints "the virtual function 'Base::get()' cannot run on the device, which lacks 'getpid'" main.cpp:12
fails ./a.out foreign
prints "needs its class to be 'declare target', in the same executable or shared library"
fails ./a.out indirect
prints "needs 'declare target indirect', and must be in the same executable or shared library"
