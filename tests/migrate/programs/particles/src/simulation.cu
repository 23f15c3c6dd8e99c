#include "forces.cuh"

#include <cuda_runtime.h>

namespace {

// One step of the semi-implicit Euler method.
__global__ void integrate(Particle *particles, int count, float dt) {
  int i = globalIndex();
  if (i >= count)
    return;
  Particle p = particles[i];
  p.velocity += springForce(p) * dt;
  p.position += p.velocity * dt;
  particles[i] = p;
}

} // namespace

bool simulate(Particle *particles, int count, int steps, float dt) {
  Particle *device = nullptr;
  const size_t size = count * sizeof(Particle);
  if (cudaMalloc(&device, size) != cudaSuccess)
    return false;
  cudaMemcpy(device, particles, size, cudaMemcpyHostToDevice);
  for (int step = 0; step < steps; ++step)
    integrate<<<(count + 63) / 64, 64>>>(device, count, dt);
  cudaError_t status = cudaMemcpy(particles, device, size, cudaMemcpyDeviceToHost);
  cudaFree(device);
  return status == cudaSuccess;
}
