#!/usr/bin/env bash
# Each way of having no device is told apart, and only a missing driver leads to the virtual GPU.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=sm_80
for program in ./cuda ./openmp; do
  fails on_mock MOCK_INIT_STATUS=803 $program
  prints_once "the GPU driver is installed but does not work"
  omits "arch"
  fails on_mock MOCK_VERSION=11080 $program
  prints "the NVIDIA driver is too old" "r525"

  mkdir -p broken && echo "not a library" >broken/libcuda.so.1
  fails env OPENCUDA_DEVICES=auto LD_LIBRARY_PATH=broken $program
  prints "the NVIDIA driver is installed but cannot be loaded: broken/libcuda.so.1"

  fails on sm_81 $program
  prints "OPENCUDA_DEVICES=virtual:sm_81: 'sm_81' is not a GPU" "sm_80, sm_86"
  fails env OPENCUDA_CHECK=races $program
  prints "OPENCUDA_CHECK=races: 'races' is not a check"
  fails on_mock MOCK_VERSION=11080 OPENCUDA_CHECK=all $program
  prints "OPENCUDA_CHECK does not apply to a real GPU"
  fails env OPENCUDA_BIND=rank $program
  prints "OPENCUDA_BIND=rank: expected local-rank or none"

  if [[ -e /dev/nvidiactl ]]; then
    fails on_mock MOCK_INIT_STATUS=34 $program
    prints "there is an NVIDIA GPU" "only the toolkit's stub"
  else
    succeeds on_mock MOCK_INIT_STATUS=34 $program
    prints_once "only the toolkit's stub), so kernels run on the CPU, as a virtual sm_80 GPU"
    prints "device 0: arch 800"
  fi
done

# check_invisible REASON COMMAND...: CUDA has an error to return, and OpenMP has the host.
check_invisible() {
  fails "${@:2}" ./cuda
  prints "no device is visible" "$1" cudaErrorNoDevice
  succeeds "${@:2}" ./openmp
  prints "$1" "on the host"
  prints_once "opencuda: no device is visible"
  fails "${@:2}" OMP_TARGET_OFFLOAD=mandatory ./openmp
  prints "OMP_TARGET_OFFLOAD=mandatory, but no device is visible" "$1"
  omits "on the host"
}

check_invisible 'CUDA_VISIBLE_DEVICES="" leaves none' on sm_80 CUDA_VISIBLE_DEVICES=
check_invisible "the NVIDIA driver finds no GPU" on_mock MOCK_DEVICES=
if [[ ! -e /dev/nvidiactl && $(/sbin/ldconfig -p) != *libcuda.so.1* ]]; then
  check_invisible "libcuda.so.1 was not found" env -u LD_LIBRARY_PATH OPENCUDA_DEVICES=real
  succeeds env -u LD_LIBRARY_PATH -u OPENCUDA_DEVICES ./cuda
  prints_once "no NVIDIA driver (libcuda.so.1 was not found)"
fi
