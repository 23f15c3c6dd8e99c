#include "driver/toolkit/LocalGpus.h"

#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace opencuda {
namespace {

void writeCapabilities(int pipe) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  // Our stand-in for the driver leads to virtual GPUs.
  if (!driver || dlsym(driver, "opencudaDriverStandIn"))
    return;
  const auto init = reinterpret_cast<decltype(&cuInit)>(dlsym(driver, "cuInit"));
  const auto getCount =
      reinterpret_cast<decltype(&cuDeviceGetCount)>(dlsym(driver, "cuDeviceGetCount"));
  const auto get = reinterpret_cast<decltype(&cuDeviceGet)>(dlsym(driver, "cuDeviceGet"));
  const auto attribute =
      reinterpret_cast<decltype(&cuDeviceGetAttribute)>(dlsym(driver, "cuDeviceGetAttribute"));
  int count = 0;
  if (!init || !getCount || !get || !attribute || init(0) != CUDA_SUCCESS ||
      getCount(&count) != CUDA_SUCCESS)
    return;
  CUdevice device = 0;
  for (int ordinal = 0; ordinal < count && get(&device, ordinal) == CUDA_SUCCESS; ++ordinal) {
    int major = 0;
    int minor = 0;
    attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    const unsigned sm = major * 10 + minor;
    if (write(pipe, &sm, sizeof sm) < 0)
      return;
  }
}

} // namespace

std::vector<unsigned> localGpus() {
  // Asked in a child: NVIDIA's driver starts threads, and our jobs are forked from this process.
  int ends[2];
  if (pipe(ends) != 0)
    return {};
  const pid_t child = fork();
  if (child == 0) {
    writeCapabilities(ends[1]);
    _exit(0);
  }
  close(ends[1]);
  std::vector<unsigned> gpus;
  for (unsigned sm = 0; read(ends[0], &sm, sizeof sm) == sizeof sm;)
    gpus.push_back(sm);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return gpus;
}

} // namespace opencuda
