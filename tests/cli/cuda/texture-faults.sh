#!/usr/bin/env bash
# A kernel that leaves a surface, or uses an object that is gone, faults and says why.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >faults.cu <<'END'
__global__ void store(cudaSurfaceObject_t surface, int x) { surf1Dwrite(1, surface, 4 * x); }
int main(int argc, char **) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc resource = {};
  cudaSurfaceObject_t surface;
  cudaMallocArray(&resource.res.array.array, &format, 4, 0, cudaArraySurfaceLoadStore);
  cudaCreateSurfaceObject(&surface, &resource);
  if (argc > 1)
    cudaDestroySurfaceObject(surface);
  store<<<1, 1>>>(surface, 4);
  return cudaDeviceSynchronize() == cudaErrorIllegalAddress;
}
END
opencuda --offload-arch=sm_90 faults.cu
fails ./a.out
prints "access outside a surface"
fails ./a.out destroyed
prints "surface object does not exist"
