#!/usr/bin/env bash
# Objects built with CUDA 12's headers get CUDA 12's meanings, and cannot be mixed with CUDA 13's.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# The declarations and offsets are CUDA 12.6's. The asm is what a .cu file gets with its headers.
cat >old.c <<'END'
#include "check.h"
#include <string.h>
asm(".globl __opencuda_cuda12");
int cudaGetDeviceProperties_v2(void *, int), cudaChooseDevice(int *, const void *);
int cudaMallocManaged(void **, size_t, unsigned), cudaMemPrefetchAsync(void *, size_t, int, void *);
int cudaMemRangeGetAttribute(void *, size_t, int, void *, size_t), cudaThreadSynchronize(void);
int cudaPointerGetAttributes(void *, const void *), cudaGraphCreate(void **, unsigned);
int cudaGraphGetEdges(void *, void **, void **, size_t *);
enum { clockRate = 348 / 4, major = 360 / 4, multiProcessorCount = 388 / 4, l2CacheSize = 616 / 4 };
enum { lastPrefetchLocation = 4, cpu = -1 };

int main(void) {
  _Alignas(8) int properties[1032 / 4], attributes[8] = {[6] = 77}, answer = 5;
  CHECK_CUDA(cudaGetDeviceProperties_v2(properties, 1));
  CHECK_EQ(properties[major], 9);
  CHECK_EQ(properties[multiProcessorCount], 132);
  CHECK(properties[clockRate] > 0 && properties[l2CacheSize] > 0);
  memset(properties, 0, sizeof properties);
  properties[major] = 9;
  CHECK_CUDA(cudaChooseDevice(&answer, properties));
  CHECK_EQ(answer, 1);

  void *memory, *graph;
  CHECK_CUDA(cudaMallocManaged(&memory, 4096, 1));
  CHECK_CUDA(cudaMemPrefetchAsync(memory, 4096, cpu, NULL));
  CHECK_CUDA(cudaThreadSynchronize());
  CHECK_CUDA(cudaMemRangeGetAttribute(&answer, 4, lastPrefetchLocation, memory, 4096));
  CHECK_EQ(answer, cpu);
  CHECK_CUDA(cudaPointerGetAttributes(attributes, memory));
  CHECK_EQ(attributes[6], 77);

  size_t edges = 5;
  CHECK_CUDA(cudaGraphCreate(&graph, 0));
  CHECK_CUDA(cudaGraphGetEdges(graph, NULL, NULL, &edges));
  CHECK_EQ(edges, 0);
}
END
succeeds opencuda -I "$ROOT/tests/include" old.c
OPENCUDA_DEVICES=virtual:sm_80,sm_90 succeeds ./a.out

echo '__global__ void current() {}' >current.cu
succeeds opencuda --offload-arch=sm_90 -I "$ROOT/tests/include" old.c current.cu
fails ./a.out
prints "built with CUDA 12 and with CUDA 13"

# The marks of one version do not clash, even in bitcode.
echo 'int main() {}' >main.cu
succeeds opencuda --offload-arch=sm_90 -flto main.cu current.cu
succeeds ./a.out

# Without the mark, another compiler's object is known by the names that only CUDA 12 has.
succeeds cc -c -I "$ROOT/tests/include" -x c <(grep -v '^asm' old.c) -o foreign.o
succeeds opencuda foreign.o
OPENCUDA_DEVICES=virtual:sm_80,sm_90 succeeds ./a.out

# A C file that we compile is marked by the version in the headers that it read.
cat >prefetch.c <<'END'
int cudaMallocManaged(void **, unsigned long, unsigned);
int cudaMemPrefetchAsync(void *, unsigned long, int, void *);
int main(void) {
  void *memory;
  return cudaMallocManaged(&memory, 64, 1) || cudaMemPrefetchAsync(memory, 64, 0, 0);
}
END
succeeds opencuda -DCUDART_VERSION=12060 prefetch.c
succeeds ./a.out
succeeds opencuda -DCUDART_VERSION=13000 prefetch.c -Wl,-u,__opencuda_cuda12
fails ./a.out
prints "built with CUDA 12 and with CUDA 13"

# One that shows nothing is told what may be wrong.
succeeds cc -c prefetch.c
succeeds opencuda prefetch.o
fails ./a.out
prints "cudaMemPrefetchAsync was given a location of no type" "CUDA 12's headers"
