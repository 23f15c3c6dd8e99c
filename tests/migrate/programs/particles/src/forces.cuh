#pragma once

#include "../include/simulation.h"

// A damped spring that pulls towards the origin.
__device__ float springForce(const Particle &p);

__device__ __forceinline__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
