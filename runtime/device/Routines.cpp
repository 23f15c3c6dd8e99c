// The omp_* routines that ask about threads, teams and devices, or set control variables.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

constexpr int supportedActiveLevels = 1;
constexpr double secondsPerTick = 1e-9;

Controls &controls() { return self.region.task.controls; }
bool isLevel(int level) { return level >= 0 && uint32_t(level) <= self.region.level; }

} // namespace

extern "C" {

int omp_get_thread_num() { return threadNumber(); }
int omp_get_num_threads() { return threadCount(); }
int omp_get_max_threads() { return defaultWidth(); }
int omp_get_thread_limit() { return gpu::blockSize(); }
int omp_get_num_procs() { return gpu::blockSize(); }
void omp_set_num_threads(int threads) { controls().threads = max(threads, 1); }
int omp_get_dynamic() { return controls().isDynamic; }
void omp_set_dynamic(int isDynamic) { controls().isDynamic = isDynamic != 0; }
int omp_get_cancellation() { return 0; }

int omp_get_level() { return self.region.level; }
int omp_get_active_level() { return self.region.level > 0 && self.region.width > 1; }
int omp_in_parallel() { return omp_get_active_level(); }

int omp_get_ancestor_thread_num(int level) {
  return !isLevel(level) ? -1 : level == 1 ? int(gpu::threadIndex()) : 0;
}

int omp_get_team_size(int level) {
  return !isLevel(level) ? -1 : level == 1 ? int(self.region.width) : 1;
}

int omp_get_supported_active_levels() { return supportedActiveLevels; }
int omp_get_max_active_levels() { return controls().forbidsParallelism ? 0 : 1; }
int omp_get_nested() { return 0; }

void omp_set_max_active_levels(int levels) {
  if (levels >= 0)
    controls().forbidsParallelism = levels == 0;
}

void omp_set_nested(int isNested) {
  if (isNested)
    omp_set_max_active_levels(supportedActiveLevels);
}

void omp_set_schedule(uint32_t kind, int chunk) {
  controls().scheduleKind = kind;
  controls().scheduleChunk = max(chunk, 0);
}

void omp_get_schedule(uint32_t *kind, int *chunk) {
  RuntimeSchedule schedule = runtimeSchedule();
  *kind = schedule.kind;
  *chunk = schedule.chunk;
}

int omp_get_team_num() { return gpu::blockIndex(); }
int omp_get_num_teams() { return gpu::gridSize(); }
int omp_get_max_teams() { return __opencuda_omp_settings.maxTeams; }
int omp_get_teams_thread_limit() { return __opencuda_omp_settings.teamsThreadLimit; }

int omp_is_initial_device() { return 0; }
int omp_get_device_num() { return __omp_rtl_device_environment.deviceNumber; }
int omp_get_num_devices() { return __omp_rtl_device_environment.deviceCount; }
int omp_get_initial_device() { return omp_get_num_devices(); }

int omp_get_default_device() {
  return controls().hasDefaultDevice ? controls().defaultDevice
                                     : __opencuda_omp_settings.defaultDevice;
}

void omp_set_default_device(int device) {
  controls().hasDefaultDevice = true;
  controls().defaultDevice = device;
}

// Threads are not bound, and there are no places.
int omp_get_proc_bind() { return 0; }
int omp_get_num_places() { return 0; }
int omp_get_place_num() { return -1; }
int omp_get_place_num_procs(int) { return 0; }
void omp_get_place_proc_ids(int, int *) {}
int omp_get_partition_num_places() { return 0; }
void omp_get_partition_place_nums(int *) {}

double omp_get_wtick() { return secondsPerTick; }

double omp_get_wtime() {
  // The clock counts from 1970; without its top bits a double holds it to the nanosecond.
  return double(gpu::nanoseconds() & ((uint64_t{1} << 53) - 1)) * secondsPerTick;
}
}
