#!/usr/bin/env bash
# Runs each fuzzer, or those named, for FUZZ_SECONDS. What they learn and find stays in the build
# folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${OPENCUDA_BUILD:-$root/build}
PATH=$PATH:${XDG_DATA_HOME:-$HOME/.local/share}/opencuda/cuda/bin
cd "$build/tests/fuzz"

seed_arch_list() {
  printf 'sm_80,SM_90a;12.0+PTX 100f-real compute_75 native all-major' >list
  printf 'arch=compute_80,code=[sm_86,compute_80]' >gencode
}

write_kernels() {
  cat >../kernels.cu <<'CUDA'
__device__ int counter;
__global__ void __launch_bounds__(64) count() {
  __syncthreads();
  ++counter;
}
CUDA
}

seed_cubin() {
  write_kernels
  for sm in 80 90a 120; do
    nvcc -arch "sm_$sm" -cubin ../kernels.cu -o "$sm.cubin"
  done
}

# NVIDIA's fastest mode is LZ4, and the others are zstd.
seed_fatbin() {
  write_kernels
  for mode in none speed size; do
    nvcc -arch sm_90a -fatbin -Xfatbin -compress-all --compress-mode "$mode" ../kernels.cu -o "$mode"
  done
  nvcc -arch sm_80 -dc -dlto -fatbin ../kernels.cu -o lto
  "$build/bin/opencuda" -arch 80,90-real ../kernels.cu -o ours.fatbin
}

seed_ptx() {
  for source in "$root"/samples/*.cu; do
    "$build/bin/opencuda" -arch 90 -fopenmp -lineinfo --emit-ptx "$source" ||
      echo "no seed from $source" >&2
  done
}

(($#)) || set -- fuzz_*
for name in "${@#fuzz_}"; do
  mkdir -p "corpus/$name"
  (cd "corpus/$name" && "seed_$name")
  "./fuzz_$name" -max_total_time="${FUZZ_SECONDS:-600}" -max_len=16384 -timeout=10 \
    -print_final_stats=1 -verbosity=0 "corpus/$name"
done
