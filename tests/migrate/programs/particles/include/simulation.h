// What the application sees of the simulation: plain C++, with no CUDA in it.
#ifndef SIMULATION_H
#define SIMULATION_H

struct Particle {
  float position;
  float velocity;
};

const float kStiffness = 4.0f;
const float kDamping = 0.5f;

// Advances the particles on the GPU. Returns false if that failed.
bool simulate(Particle *particles, int count, int steps, float dt);

#endif
