// Heat diffusion in a box: Jacobi steps of a seven-point stencil, with fixed walls.
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef double real;

#define NX 20
#define NY 14
#define NZ 10
#define STEPS 4
#define IDX(i, j, k) (((k) * NY + (j)) * NX + (i))

__host__ __device__ inline real relax(const real *u, int i, int j, int k, real alpha) {
  real neighbours = u[IDX(i - 1, j, k)] + u[IDX(i + 1, j, k)] + u[IDX(i, j - 1, k)] +
                    u[IDX(i, j + 1, k)] + u[IDX(i, j, k - 1)] + u[IDX(i, j, k + 1)];
  return u[IDX(i, j, k)] + alpha * (neighbours - 6.0 * u[IDX(i, j, k)]);
}

__global__ void step(const real *u, real *next, real alpha) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const int k = blockIdx.z * blockDim.z + threadIdx.z;

  // The walls keep their temperature.
  if (i < 1 || j < 1 || k < 1 || i >= NX - 1 || j >= NY - 1 || k >= NZ - 1)
    return;
  next[IDX(i, j, k)] = relax(u, i, j, k, alpha);
}

static real u[NX * NY * NZ], scratch[NX * NY * NZ], gpu[NX * NY * NZ];

int main() {
  const real alpha = 0.1;
  for (int n = 0; n < NX * NY * NZ; n++)
    u[n] = (n * 7) % 23;

  real *d_u, *d_next;
  cudaMalloc(&d_u, sizeof(u));
  cudaMalloc(&d_next, sizeof(u));
  cudaMemcpy(d_u, u, sizeof(u), cudaMemcpyHostToDevice);
  cudaMemcpy(d_next, d_u, sizeof(u), cudaMemcpyDeviceToDevice);

  dim3 threads(8, 4, 4);
  dim3 blocks;
  blocks.x = (NX + threads.x - 1) / threads.x;
  blocks.y = (NY + threads.y - 1) / threads.y;
  blocks.z = (NZ + threads.z - 1) / threads.z;
  for (int t = 0; t < STEPS; t++) {
    step<<<blocks, threads>>>(d_u, d_next, alpha);
    real *old = d_u;
    d_u = d_next;
    d_next = old;
  }
  cudaMemcpy(gpu, d_u, sizeof(u), cudaMemcpyDeviceToHost);
  cudaFree(d_u);
  cudaFree(d_next);

  // The same on the CPU.
  for (int t = 0; t < STEPS; t++) {
    memcpy(scratch, u, sizeof(u));
    for (int k = 1; k < NZ - 1; k++)
      for (int j = 1; j < NY - 1; j++)
        for (int i = 1; i < NX - 1; i++)
          u[IDX(i, j, k)] = relax(scratch, i, j, k, alpha);
  }

  int wrong = 0;
  for (int n = 0; n < NX * NY * NZ; n++)
    wrong += !(fabs(gpu[n] - u[n]) < 1e-12);
  printf("centre: %.8f\nwrong cells: %d\n", gpu[IDX(NX / 2, NY / 2, NZ / 2)], wrong);
  return wrong ? 1 : 0;
}
