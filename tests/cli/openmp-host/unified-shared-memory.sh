#!/usr/bin/env bash
# Regions use heap, stack and global memory unmapped, or the device says that it cannot.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >unified.c <<'EOF'
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#pragma omp requires unified_shared_memory
int global = 1;
#pragma omp declare target(global)
struct Node {
  int value;
  struct Node *next;
};
int main(void) {
  struct Node onStack = {20, NULL};
  struct Node *onHeap = malloc(sizeof(struct Node));
  *onHeap = (struct Node){300, &onStack};
  global = 4;
#pragma omp target
  {
    for (struct Node *node = onHeap; node; node = node->next)
      global += node->value;
    onHeap->next->value = omp_is_initial_device();
  }
  int *allocated = omp_target_alloc(sizeof(int), 0);
  *allocated = 1000;
#pragma omp target is_device_ptr(allocated)
  global += *allocated;
  printf("sum %d, on host %d, accessible %d\n", global, onStack.value,
         omp_target_is_accessible(onHeap, sizeof(*onHeap), 0));
}
EOF
for level in -O0 -O3; do
  opencuda --offload-arch=sm_90 $level unified.c
  succeeds ./a.out
  prints "sum 1324, on host 0, accessible 1"
done

fails env OPENCUDA_DEVICES=real LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock" ./a.out
prints "requires unified_shared_memory, but device 0 (Mock GPU 0, sm_90) cannot access" "unified.c:16"
omits "launch"
