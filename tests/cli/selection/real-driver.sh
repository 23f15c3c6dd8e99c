#!/usr/bin/env bash
# What NVIDIA's driver is asked to do, as seen by a mock of it.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=sm_80,sm_90,compute_120
for program in ./cuda ./openmp; do
  succeeds on_mock MOCK_DEVICES="90 86 80" $program
  prints "cubin sm_90 on device 0" "cubin sm_80 on device 1" "cubin sm_80 on device 2"
  prints_once "launch on device 1"
  omits "opencuda:"

  # A device that is not used is left alone, and the virtual GPU is never opened.
  succeeds on_mock MOCK_DEVICES="90 86 80" LD_DEBUG=files $program 1
  prints_once "context on device"
  omits "on device 0"
  omits "on device 2"
  omits "libopencuda-vgpu"
  [[ $program == ./openmp ]] || omits "libLLVM"

  fails on_mock MOCK_DEVICES=120 MOCK_JIT_LOG="ptxas fatal: out of luck" $program
  prints "cannot load PTX compute_120 on device 0" "ptxas fatal: out of luck"
done

# PTX serves a driver that is too old for this toolkit's cubins, if it is not too new as well.
opencuda --offload-arch=sm_90 "$HERE/arch.cu" -o cuda
succeeds on_mock MOCK_VERSION=12000 OPENCUDA_LOG=select ./cuda
prints "uses PTX compute_90: cubin sm_90 needs driver r580" "mock: launch on device 0"

build_both --offload-arch=compute_120
for program in ./cuda ./openmp; do
  fails on_mock MOCK_DEVICES=120 MOCK_VERSION=12040 $program
  prints "PTX compute_120 needs driver r570" "this one is r550"
  omits "mock: PTX"
done
