#!/usr/bin/env bash
# Regions work in static constructors and destructors, and device objects have theirs run.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >statics.cpp <<'EOF'
#include <omp.h>
#include <stdio.h>
#pragma omp begin declare target
struct Marker {
  int device = omp_is_initial_device() ? -1 : omp_get_device_num();
  ~Marker() { printf("destroyed on %d\n", device); }
} marker;
#pragma omp end declare target

static void report(const char *when) {
  int device = -1;
#pragma omp target device(1) map(from : device)
  device = marker.device;
  printf("%s main on %d\n", when, device);
}
struct Bracket {
  Bracket() { report("before"); }
  ~Bracket() { report("after"); }
} bracket;
int main() {}
EOF
opencuda --offload-arch=sm_90 statics.cpp
succeeds env OPENCUDA_DEVICES=virtual:sm_90,sm_90,sm_90 ./a.out
prints "before main on 1" "after main on 1"
prints_once "destroyed on 1"
omits "destroyed on 2"

# NVIDIA's driver shuts down before an object that is older than the first use of a device.
cat >late.cpp <<'EOF'
struct Buffer {
  int data[100000];
  bool copiesBack;
  ~Buffer() {
#pragma omp target update from(data) if (copiesBack)
#pragma omp target exit data map(delete : data)
  }
} buffer;
int main(int argc, char **) {
  buffer.copiesBack = argc > 1;
#pragma omp target enter data map(to : buffer.data)
}
EOF
opencuda --offload-arch=sm_90 late.cpp
export OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock
succeeds ./a.out
fails ./a.out copy
prints "late.cpp:5" "call omp_get_num_devices() in the object's constructor"
