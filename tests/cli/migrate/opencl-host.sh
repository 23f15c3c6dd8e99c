#!/usr/bin/env bash
# The host program does what CUDA's runtime did, and reads as OpenCL.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# Each program checks its own results against host arithmetic.
for name in calls launches pointers; do
  succeeds opencuda migrate -i "$ROOT/tests/migrate/cases/opencl/host_$name.cu" -o "$name" -t opencl
  succeeds make -C "$name/opencl" run CXXFLAGS=-O0
done
prints "115, then device-side assert triggered"
prints_once "factor != 0"

succeeds cat launches/opencl/host_launches.cpp
prints "add(ocl::Launch(1, 2), sum, 2);" "void add(ocl::Launch launch, long *sum, double amount = 1);"
for word in __global__ __CUDA_ARCH__ threadIdx cooperative_groups "Doubles on the device"; do
  omits "$word"
done
succeeds cat launches/opencl/kernels.cl
prints "Doubles on the device"

# A device without fine-grained SVM is refused by name.
cat >coarse.c <<'EOF'
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *got) {
  __typeof__(&clGetDeviceInfo) real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
  const cl_int status = real(device, name, size, value, got);
  if (name == CL_DEVICE_SVM_CAPABILITIES)
    *(cl_bitfield *)value &= CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  return status;
}
EOF
cc -shared -fPIC coarse.c -o coarse.so
fails env LD_PRELOAD="$PWD/coarse.so" launches/opencl/build/host_launches
prints "needs fine-grained shared virtual memory"

mkdir no-drivers
fails env OCL_ICD_VENDORS="$PWD/no-drivers" launches/opencl/build/host_launches
prints "no OpenCL device with shared virtual memory"

echo "kernel void broken(void) { undeclared(); }" >>pointers/opencl/kernels.cl
fails make -C pointers/opencl run CXXFLAGS=-O0
prints "kernels.cl:" "undeclared" "clBuildProgram failed"

# What has no counterpart is a TODO, unless nothing calls it.
cat >graph.cu <<'EOF'
static void idle() {
  cudaGraph_t unused;
  cudaGraphCreate(&unused, 0);
}
__device__ int target;
__device__ int *pointer = &target;
__global__ void write() { *pointer = 1; }
int main() {
  write<<<1, 1>>>();
  return cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
}
EOF
expect_status 1 opencuda migrate -i graph.cu -o graph -t opencl
succeeds jq -r '.programs[0].todos[].message' graph/opencl/report.json
prints "cudaStreamBeginCapture is part of the graph API" "pointer starts as an address"
omits cudaGraphCreate
fails make -C graph/opencl
omits cudaGraph_t
