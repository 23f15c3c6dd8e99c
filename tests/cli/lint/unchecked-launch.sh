#!/usr/bin/env bash
# CG001: a launch needs an error check among the next five statements that run.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG001 launches.cu <<'EOF'
#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
#define CHECK_LAUNCH() CHECK(cudaPeekAtLastError())
#define LAUNCH(kernel) kernel<<<1, 1>>>()
__global__ void k() {}
template <class T> __global__ void typed(T) {}
void work();
void innerCheck() { CHECK(cudaGetLastError()); }
void check() { innerCheck(); }
template <class T> void checkAs() { check(); }
void recursive(int n) { if (n) recursive(n - 1); }

void none() {
  k<<<1, 1>>>(); // found
}
void fifth() { k<<<1, 1>>>(); work(); work(); work(); work(); cudaGetLastError(); }
void sixth() { k<<<1, 1>>>(); work(); work(); work(); work(); work(); cudaGetLastError(); } // found
void before() { cudaGetLastError(); k<<<1, 1>>>(); } // found
void otherCall() { k<<<1, 1>>>(); CHECK(cudaStreamSynchronize(0)); recursive(1); } // found
void synchronised() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }
void inMacro() { LAUNCH(k); CHECK_LAUNCH(); }
void fromMacro() { LAUNCH(k); } // found
void inHelper() { k<<<1, 1>>>(); checkAs<int>(); }
void afterLoop(int n) { for (int i = 0; i < n; ++i) { k<<<1, 1>>>(); } check(); }
void otherBranch(bool b) { if (b) k<<<1, 1>>>(); else check(); } // found
void afterSwitch(int n) {
  switch (n) {
  case 0: k<<<1, 1>>>(); break;
  case 1: k<<<1, 1>>>(); return; // found
  default: work(); work(); work(); work(); work();
  }
  check();
}
void checkedByCaller() { k<<<1, 1>>>(); }
void caller() { checkedByCaller(); check(); }
void notByEveryCaller() { k<<<1, 1>>>(); } // found
void careful() { notByEveryCaller(); check(); }
void careless() { notByEveryCaller(); synchronised(); }
void inLambda() { [] { k<<<1, 1>>>(); }(); } // found

template <class T> void instantiated() { typed<<<1, 1>>>(T()); } // found
template <class T> void neverInstantiated() { typed<<<1, 1>>>(T()); } // found
template <class T> void checkedTemplate() { typed<T><<<1, 1>>>(T()); checkAs<T>(); }
template <class T> struct Runner { void run() { typed<<<1, 1>>>(T()); } }; // found
void use() { instantiated<int>(); instantiated<float>(); Runner<int>().run(); }
EOF
prints "launches.cu:13:3: warning: CG001: the launch of 'k'" $'\n  hint: '

# Among files that are linted together, the statements go on in the callers too.
cat >wrappers.cu <<'EOF'
__global__ void k() {}
void checked() { k<<<1, 1>>>(); }
void unchecked() { k<<<1, 1>>>(); }
EOF
echo 'void checked(), unchecked(); void f() { checked(); cudaGetLastError(); unchecked(); }' >user.cu
succeeds opencuda lint wrappers.cu user.cu -- "${FLAGS[@]}"
prints_once CG001
prints "wrappers.cu:3:20"
