// Gravity between all pairs of bodies, a tile at a time, and a colour for each from its pull.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

#define BLOCK 64
#define SOFTENING 0.01f

inline __host__ __device__ float3 operator*(float3 v, float s) {
  return make_float3(v.x * s, v.y * s, v.z * s);
}

inline __host__ __device__ void operator+=(float3 &a, const float3 &b) {
  a.x += b.x;
  a.y += b.y;
  a.z += b.z;
}

inline __host__ __device__ float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// A body is its position, with its mass in w.
__host__ __device__ float3 pull(float4 self, float4 other) {
  float3 r = {other.x - self.x, other.y - self.y, other.z - self.z};
  float inverse = 1.0f / sqrtf(dot(r, r) + SOFTENING);
  return r * (other.w * inverse * inverse * inverse);
}

__global__ void accelerate(const float4 *bodies, float3 *accelerations, int n) {
  __shared__ float4 tile[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  float4 self = bodies[i];
  float3 a = make_float3(0.0f, 0.0f, 0.0f);

  for (int start = 0; start < n; start += BLOCK) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; j++)
      a += pull(self, tile[j]);
    __syncthreads();
  }
  accelerations[i] = a;
}

// Each channel tells the direction along one axis.
__global__ void paint(const float3 *accelerations, uchar4 *colours) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  const float3 a = accelerations[i];
  uchar4 colour = make_uchar4(a.x > 0 ? 255 : 0, a.y > 0 ? 255 : 0, a.z > 0 ? 255 : 0, 0);
  colour.w = i;
  colours[i] = colour;
}

int main() {
  const int n = 3 * BLOCK;
  float4 bodies[n];
  float3 accelerations[n];
  uchar4 colours[n];
  for (int i = 0; i < n; i++)
    bodies[i] = make_float4(i % 7, i % 11 * 0.5f, i % 13 * 0.25f, 1.0f + i % 3);

  float4 *d_bodies;
  float3 *d_accelerations;
  uchar4 *d_colours;
  cudaMalloc(&d_bodies, n * sizeof(float4));
  cudaMalloc(&d_accelerations, n * sizeof(float3));
  cudaMalloc(&d_colours, n * sizeof(uchar4));
  cudaMemcpy(d_bodies, bodies, sizeof(bodies), cudaMemcpyHostToDevice);
  accelerate<<<n / BLOCK, BLOCK>>>(d_bodies, d_accelerations, n);
  paint<<<n / BLOCK, BLOCK>>>(d_accelerations, d_colours);
  cudaMemcpy(accelerations, d_accelerations, sizeof(accelerations), cudaMemcpyDeviceToHost);
  cudaMemcpy(colours, d_colours, sizeof(colours), cudaMemcpyDeviceToHost);
  cudaFree(d_bodies);
  cudaFree(d_accelerations);
  cudaFree(d_colours);

  int wrong = 0;
  for (int i = 0; i < n; i++) {
    float3 a = accelerations[i], error = a * -1.0f;
    for (int j = 0; j < n; j++)
      error += pull(bodies[i], bodies[j]);
    wrong += !(dot(error, error) < 1e-5f);
    wrong += colours[i].x != (a.x > 0) * 255 || colours[i].z != (a.z > 0) * 255;
    wrong += colours[i].w != i;
  }
  printf("a[0] = (%.3f, %.3f, %.3f), %d wrong\n", accelerations[0].x, accelerations[0].y,
         accelerations[0].z, wrong);
  return wrong != 0;
}
