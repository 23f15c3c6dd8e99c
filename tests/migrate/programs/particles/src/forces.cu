#include "forces.cuh"

static __device__ float drag(float velocity) { return -kDamping * velocity; }

__device__ float springForce(const Particle &p) {
  return -kStiffness * p.position + drag(p.velocity);
}
