// The kernels as we build them, as nvcc does, and in OpenMP, on device 0.
//
//   beside-nvcc [KERNEL...]
#include "benchmarks/kernels/Cuda.h"
#include "benchmarks/kernels/OpenMP.h"

#include <cstdio>
#include <filesystem>

using namespace opencuda::benchmarks;

int main(int argc, char **argv) {
  const std::vector<Recipe> chosen = recipesNamed(std::vector<std::string>(argv + 1, argv + argc));
  const std::string folder = std::filesystem::absolute(argv[0]).parent_path();
  const std::string device = openCudaDevice();
  const Scale scale = device.starts_with("Virtual") ? Scale::Small : Scale::Large;
  CUmodule nvcc = loadModule(folder + "/nvcc.fatbin"), ours = loadModule(folder + "/ours.fatbin");

  std::printf("Kernels on %s: ms, and speed relative to nvcc's\n", device.c_str());
  std::printf("%-14s %9s %9s %9s %9s %9s\n", "kernel", "nvcc", "ours", "OpenMP", "ours", "OpenMP");
  std::vector<double> ofOurs, ofOpenMP;
  for (const Recipe &recipe : chosen) {
    const Workload workload = recipe.at(scale);
    const std::string name = recipe.name;
    const OpenMPKernel region = findOpenMPKernel(name);
    CudaArguments arguments(workload);
    const Contender contenders[] = {arguments.contender(name + " from nvcc", nvcc, recipe.name),
                                    arguments.contender(name + " from opencuda", ours, recipe.name),
                                    arguments.contender(name + " in OpenMP", [&](void **pointers) {
                                      region(pointers, workload.size);
                                    })};
    const std::vector<double> seconds = race(workload, contenders, Clock::Wall);
    ofOurs.push_back(seconds[0] / seconds[1]);
    ofOpenMP.push_back(seconds[0] / seconds[2]);
    std::printf("%-14s %9.3f %9.3f %9.3f %9.3f %9.3f\n", recipe.name, seconds[0] * 1e3,
                seconds[1] * 1e3, seconds[2] * 1e3, ofOurs.back(), ofOpenMP.back());
    std::fflush(stdout);
  }
  std::printf("%-44s %9.3f %9.3f\n", "geometric mean", geometricMean(ofOurs),
              geometricMean(ofOpenMP));
}
