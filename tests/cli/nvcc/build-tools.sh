#!/usr/bin/env bash
# However a build tool finds the toolkit, its programs use our runtime, and so the virtual GPU.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export XDG_STATE_HOME=$PWD/state OPENCUDA_DEVICES=virtual:sm_90
compiler=$(command -v opencuda-nvcc)
cat >kernel.cu <<'END'
__global__ void store(int *out) { *out = 7; }
void launch(int *out) { store<<<1, 1>>>(out); }
END
cat >main.cpp <<'END'
#include <cuda_runtime_api.h>
void launch(int *out);
int main() {
  void *out = nullptr;
  if (cudaMallocManaged(&out, sizeof(int)))
    return 1;
  launch(static_cast<int *>(out));
  return cudaDeviceSynchronize() || *static_cast<int *>(out) != 7;
}
END
cp main.cpp main.cu

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(ToolkitFirst CXX)
find_package(CUDAToolkit REQUIRED)
enable_language(CUDA)
add_library(objects OBJECT kernel.cu)
add_library(plugin SHARED kernel.cu)
target_link_libraries(plugin PUBLIC CUDA::cudart PRIVATE CUDA::cuda_driver)

add_executable(cuda main.cu $<TARGET_OBJECTS:objects>)
target_link_libraries(cuda CUDA::cudart_static)
foreach(runtime cudart cudart_static)
  add_executable(mixed_${runtime} main.cpp kernel.cu)
  target_link_libraries(mixed_${runtime} CUDA::${runtime})
endforeach()
add_executable(plain main.cpp)
target_link_libraries(plain plugin)
END
succeeds cmake -B first -DCMAKE_CUDA_COMPILER="$compiler" -DCMAKE_CUDA_ARCHITECTURES=90
succeeds cmake --build first
for program in cuda mixed_cudart mixed_cudart_static plain; do
  succeeds first/$program
done
succeeds readelf -d first/libplugin.so first/cuda
prints libopencuda-cudart
omits libcudart.so

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Old CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(app main.cpp kernel.cu OPTIONS -arch=sm_90)
END
succeeds cmake -B old -G Ninja -DCUDA_TOOLKIT_ROOT_DIR="$(opencuda-nvcc --print-toolkit)"
succeeds cmake --build old
succeeds old/app
succeeds opencuda inspect old/app --ptx
omits "NVIDIA NVVM"
# With the compiler alone, the module still links the toolkit that it finds.
succeeds cmake -B named -G Ninja -DCUDA_NVCC_EXECUTABLE="$compiler"
succeeds cmake --build named
succeeds named/app

cat >meson.build <<'END'
project('demo', 'cpp', 'cuda', default_options: ['werror=true', 'warning_level=2'])
kernel = shared_library('kernel', 'kernel.cu', cuda_args: '-arch=sm_90')
executable('app', 'main.cu', link_with: kernel, dependencies: dependency('cuda'))
END
# Left to find the C++ compiler, Meson would start sccache's server.
printf "[binaries]\ncpp = 'g++'\ncuda = '%s'\n" "$compiler" >native.ini
succeeds meson setup --native-file native.ini meson
succeeds ninja -C meson
succeeds meson/app
