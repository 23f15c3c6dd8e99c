#!/usr/bin/env bash
# What the Rust and the host code read like, and what is flagged. Nothing here needs rustc.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >scale.cu <<'END'
#define TILE 32
__constant__ float bias;

// Halves its argument.
__device__ float halve(float x) { return x / 2; }

__global__ void scale(const float *in, float *out, unsigned n) {
  __shared__ float tile[TILE];
  float sum = 0; // of one column
  for (unsigned i = threadIdx.x; i < n; i += TILE)
    sum += sqrtf(in[i]);
  tile[threadIdx.x] = halve(sum) + bias;
  __syncthreads();
  out[0] = tile[0];
}

static __global__ void neverLaunched() { asm("trap;"); }

int main() {
  const float one = 1;
  cudaMemcpyToSymbol(bias, &one, sizeof one);
  scale<<<1, TILE>>>(nullptr, nullptr, 0);
}
END
succeeds opencuda migrate -i scale.cu -o out -t rust
succeeds cat out/rust/kernels.rs
prints "#![no_std]" "const TILE: i32 = 32;" "pub static mut bias: f32 = 0.0;" \
  $'/// Halves its argument.\nfn halve(x: f32) -> f32 {\n    x / 2.0\n}' \
  'pub unsafe extern "ptx-kernel" fn scale(r#in: *const f32, out: *mut f32, n: u32) {' \
  "let tile = shared!([f32; TILE as usize]);" "let mut sum: f32 = 0.0; // of one column" \
  "for i in (thread::idx_x()..n).step_by(TILE as usize) {" "WARNING(opencuda): inline PTX"
succeeds cat out/rust/scale.cpp
prints 'RUST_KERNEL("scale", scale, in, out, n);' 'RUST_VARIABLE("bias", bias);' \
  "rust::launch(1, TILE), scale(nullptr, nullptr, 0);"
for gone in __global__ __constant__ halve Halves threadIdx; do omits "$gone"; done

cat >loads.cu <<'END'
#include <cuda.h>
int main() {
  CUmodule module;
  return cuModuleLoad(&module, "other.cubin");
}
END
expect_status 1 opencuda migrate -i loads.cu -o loads -t rust
prints "loads.cu:4" cuModuleLoad
