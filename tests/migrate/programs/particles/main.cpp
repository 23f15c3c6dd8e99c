// Masses on springs. The GPU code is in src/, behind include/simulation.h.
#include "include/simulation.h"

#include <cmath>
#include <cstdio>

int main() {
  const int count = 300, steps = 10;
  const float dt = 0.02f;
  Particle particles[count], expected[count];
  for (int i = 0; i < count; ++i)
    particles[i] = expected[i] = {0.01f * i, 1.0f};

  if (!simulate(particles, count, steps, dt)) {
    std::fprintf(stderr, "the simulation failed\n");
    return 2;
  }

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    Particle &p = expected[i];
    for (int step = 0; step < steps; ++step) {
      p.velocity -= (kStiffness * p.position + kDamping * p.velocity) * dt;
      p.position += p.velocity * dt;
    }
    wrong += !(std::fabs(p.position - particles[i].position) < 1e-4f);
  }
  std::printf("particle 100 is at %.4f; %d wrong\n", particles[100].position, wrong);
  return wrong == 0 ? 0 : 1;
}
