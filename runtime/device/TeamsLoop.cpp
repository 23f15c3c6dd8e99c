// The iterations of a `teams loop` are spread over the threads of a team, but OpenMP sees no
// parallel region there. A construct inside an iteration must therefore find its thread alone.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

extern "C" {

void __opencuda_omp_leave_team() { ++self.region.level; }
void __opencuda_omp_rejoin_team() { --self.region.level; }
}
