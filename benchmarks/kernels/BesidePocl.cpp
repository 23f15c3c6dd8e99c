// The virtual GPU beside PoCL, on the same cores.
//
//   beside-pocl [--wall] [--every-form] [--alone] [KERNEL...]
//
// --wall measures elapsed time and not CPU time. --alone leaves PoCL out, as for a profile.
#include "benchmarks/kernels/Cuda.h"
#include "benchmarks/kernels/Pocl.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sched.h>

using namespace opencuda::benchmarks;

namespace {

struct Settings {
  Clock clock;
  bool showsEveryForm, isAlone;
  std::vector<Recipe> recipes;
};

Settings parse(std::vector<std::string> words) {
  return {std::erase(words, "--wall") ? Clock::Wall : Clock::Cpu,
          std::erase(words, "--every-form") > 0, std::erase(words, "--alone") > 0,
          recipesNamed(words)};
}

int usableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    fail("cannot count the cores");
  return CPU_COUNT(&cores);
}

void runAlone(const Settings &settings, CUmodule module) {
  for (const Recipe &recipe : settings.recipes) {
    const Workload workload = recipe.at(Scale::Small);
    CudaArguments arguments(workload);
    const Contender ours[] = {arguments.contender(recipe.name, module, recipe.name)};
    std::printf("%-14s %9.3f ms\n", recipe.name, race(workload, ours, settings.clock)[0] * 1e3);
  }
}

struct Speedups {
  std::vector<double> overPort, overBest;
};

void compare(const Recipe &recipe, const Settings &settings, CUmodule module, const Pocl &pocl,
             Speedups &speedups) {
  const Workload workload = recipe.at(Scale::Small);
  CudaArguments arguments(workload);
  const auto [ports, rewrites] = pocl.contenders(recipe.name, workload);
  std::vector<Contender> all = ports;
  all.insert(all.end(), rewrites.begin(), rewrites.end());
  all.push_back(arguments.contender(recipe.name + std::string(" in CUDA"), module, recipe.name));

  const std::vector<double> seconds = race(workload, all, settings.clock);
  const double ours = seconds.back();
  const double port = *std::min_element(seconds.begin(), seconds.begin() + ports.size());
  const auto best = std::min_element(seconds.begin(), seconds.end() - 1);
  speedups.overPort.push_back(port / ours);
  speedups.overBest.push_back(*best / ours);
  std::printf("%-14s %9.3f %9.3f %9.3f %9.2f %9.2f  %s\n", recipe.name, ours * 1e3, port * 1e3,
              *best * 1e3, port / ours, *best / ours, all[best - seconds.begin()].name.c_str());
  for (std::size_t i = 0; settings.showsEveryForm && i + 1 < all.size(); ++i)
    std::printf("    %-30s %9.3f\n", all[i].name.c_str(), seconds[i] * 1e3);
  std::fflush(stdout);
}

void runBesidePocl(const Settings &settings, CUmodule module, const std::string &folder) {
  const Pocl pocl(folder, usableCores());
  std::printf("Virtual GPU beside PoCL %s, %d threads each, ms of %s time\n",
              pocl.version().c_str(), usableCores(), settings.clock == Clock::Cpu ? "CPU" : "wall");
  std::printf("%-14s %9s %9s %9s %9s %9s  %s\n", "kernel", "ours", "port", "best", "port/ours",
              "best/ours", "PoCL's best form");
  Speedups speedups;
  for (const Recipe &recipe : settings.recipes)
    compare(recipe, settings, module, pocl, speedups);
  std::printf("%-44s %9.2f %9.2f\n", "geometric mean", geometricMean(speedups.overPort),
              geometricMean(speedups.overBest));
  std::printf("%-44s %9.2f %9.2f\n", "lowest", std::ranges::min(speedups.overPort),
              std::ranges::min(speedups.overBest));
}

} // namespace

int main(int argc, char **argv) {
  const Settings settings = parse({argv + 1, argv + argc});
  const std::string folder = std::filesystem::absolute(argv[0]).parent_path();
  setenv("OPENCUDA_DEVICES", "virtual:sm_90", 1);
  openCudaDevice();
  CUmodule module = loadModule(folder + "/sm_90.fatbin");
  if (settings.isAlone)
    runAlone(settings, module);
  else
    runBesidePocl(settings, module, folder);
}
