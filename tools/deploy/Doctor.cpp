// `opencuda doctor`: what was found, what is missing, and how to mend it.
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Json.h"
#include "driver/toolkit/Toolkit.h"
#include "targets/Processor.h"
#include "tools/command/Table.h"
#include "tools/command/Tools.h"
#include "tools/deploy/Machine.h"
#include "tools/deploy/Subcommands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace opencuda::deploy {
namespace {

using llvm::StringRef;

enum class Status { Ok, Absent, Warning, Error };
constexpr StringRef statusNames[] = {"ok", "absent", "warning", "error"};

struct Check {
  std::string subject;
  Status status = Status::Ok;
  std::string found;
  std::string remedy = {};
};

using Checks = std::vector<Check>;

/// Our messages give the cause on their first line, and the remedy below it.
Check failed(StringRef subject, StringRef message) {
  const auto [cause, remedy] = message.split('\n');
  return {subject.str(), Status::Error, cause.str(), remedy.trim().str()};
}

Check checkFiles(const char *subject, const std::string &found, const std::string &folder,
                 std::initializer_list<const char *> names, const char *remedy) {
  for (const char *name : names)
    if (!llvm::sys::fs::exists(joinPath(folder, name)))
      return {subject, Status::Error, joinPath(folder, name) + " is missing", remedy};
  return {subject, Status::Ok, found + " in " + folder};
}

void checkInstallation(Checks &checks) {
  const Installation installation = Installation::ofThisProgram();
  checks.push_back(
      checkFiles("OpenCUDA", productVersion(), installation.runtimeFolder,
                 {"libopencuda-loader.so.1", "libopencuda-cudart.so.1", "libopencuda-omp.so.1",
                  "libopencuda-vgpu.so.1", "cu-include", "omp-include", "own-toolkit"},
                 "install again, and keep bin and lib side by side"));
  checks.push_back(checkFiles("LLVM", LLVM_VERSION_STRING, installation.llvmFolder,
                              {"bin/clang", "bin/ld.lld", "lib/libomp.so", "lib/libomptarget.so"},
                              "install clang-22, lld-22, libomp-22-dev and liboffload-22-dev"));
}

std::optional<Toolkit> checkToolkit(Checks &checks, StringRef root) {
  for (const char *variable : toolkitVariables)
    if (const std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
        !value.empty() && !holdsToolkit(value))
      checks.push_back({variable, Status::Warning,
                        "'" + value + "' has no include/cuda.h, and is ignored",
                        "point it at the toolkit's top folder, or unset it"});
  auto toolkit = findToolkit(root, "");
  if (!toolkit) {
    checks.push_back(failed("toolkit", toString(toolkit.takeError())));
    return std::nullopt;
  }
  if (toolkit->isOurs)
    checks.push_back({"toolkit", Status::Warning,
                      "none found, so programs hold PTX only and cannot use NVIDIA's headers",
                      "install CUDA 12 or later; if it is in an unusual place, set CUDA_PATH"});
  else
    checks.push_back({"toolkit", Status::Ok,
                      llvm::formatv("CUDA {0} in {1}, found through {2}",
                                    targets::cudaVersionText(toolkit->version), toolkit->root,
                                    toolkit->foundBy)});
  return std::move(*toolkit);
}

Check checkDriver(const loader::Survey &survey, const std::optional<Toolkit> &toolkit) {
  if (survey.isVirtual && StringRef(std::getenv("OPENCUDA_DEVICES")).starts_with("virtual"))
    return {"driver", Status::Ok, "not used, since OPENCUDA_DEVICES asks for virtual GPUs"};
  if (survey.isVirtual)
    return {"driver", Status::Warning, "none is installed, so programs run on the virtual GPU",
            "to use a real GPU, install NVIDIA's driver, r525 or later"};
  const std::string found = targets::driverText(survey.driverVersion);
  const targets::CudaVersion wanted =
      toolkit && !toolkit->isOurs ? toolkit->version / 1000 * 1000 : 0;
  if (survey.driverVersion >= wanted)
    return {"driver", Status::Ok, found};
  return {"driver", Status::Warning,
          found + " cannot load this toolkit's cubins, so it must compile the PTX",
          "update it to " + targets::driverText(wanted) + ", or use an older toolkit"};
}

Check checkGpu(size_t number, const loader::Survey::Gpu &gpu,
               const std::optional<Toolkit> &toolkit) {
  Check check{"device " + std::to_string(number), Status::Warning,
              gpu.name + ", " + targets::Arch{gpu.sm}.name()};
  const targets::Processor *processor = targets::findProcessor(gpu.sm);
  if (gpu.sm < targets::processors().front().sm)
    check.remedy = "it is too old for OpenCUDA; hide it with CUDA_VISIBLE_DEVICES";
  else if (!processor || (toolkit && toolkit->newestPtx() < processor->firstPtx))
    check.remedy =
        "it is newer than the compiler or the toolkit; build for an older GPU, whose PTX it runs";
  else
    check.status = Status::Ok;
  return check;
}

void checkDevices(Checks &checks, const std::optional<Toolkit> &toolkit) {
  auto survey = surveyMachine();
  if (const std::string problem = survey ? survey->problem : toString(survey.takeError());
      !problem.empty()) {
    checks.push_back(failed("driver", problem));
    return;
  }
  checks.push_back(checkDriver(*survey, toolkit));
  for (const auto &[number, gpu] : llvm::enumerate(survey->gpus))
    checks.push_back(checkGpu(number, gpu, toolkit));
}

struct Trial {
  const char *subject;
  const char *file;
  const char *source;
};

constexpr Trial trials[] = {
    {"CUDA", "trial.cu", R"(
__global__ void answer(int *value) { *value = 42; }
int main() {
  int *onDevice = nullptr, value = 0;
  cudaMalloc(&onDevice, sizeof value);
  answer<<<1, 1>>>(onDevice);
  cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
  return value != 42;
}
)"},
    {"OpenMP", "trial.c", R"(
#include <omp.h>
int main(void) {
  int onHost = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  return onHost;
}
)"},
};

llvm::Error buildAndRun(const Trial &trial, StringRef toolkitRoot) {
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string source = joinPath(scratch->path(), trial.file);
  const std::string program = joinPath(scratch->path(), "trial");
  if (llvm::Error error = writeFile(source, trial.source))
    return error;
  Command build{thisProgram(), source, "-o", program};
  if (!toolkitRoot.empty())
    build.push_back("--cuda-path=" + toolkitRoot.str());
  if (llvm::Error error = outputOf(build).takeError())
    return error;
  return outputOf({program}).takeError();
}

void checkTrials(Checks &checks, StringRef toolkitRoot) {
  for (const Trial &trial : trials) {
    if (llvm::Error error = buildAndRun(trial, toolkitRoot))
      checks.push_back({trial.subject, Status::Error,
                        "a small program does not build, or does not run on the device",
                        toString(std::move(error))});
    else
      checks.push_back({trial.subject, Status::Ok, "a small program builds and runs"});
  }
}

struct OptionalTool {
  const char *name;
  const char *remedy;
};

constexpr OptionalTool optionalTools[] = {
    {"gdb", "install it for `run --debug` on the virtual GPU"},
    {"cuda-gdb", "install it from the toolkit for `run --debug` on a real GPU"},
    {"compute-sanitizer", "install it from the toolkit for `run --check` on a real GPU"},
    {"nvdisasm", "install it from the toolkit to see SASS"},
    {"nvidia-smi", "install it with the driver to see links in `devices`"},
};

void checkTools(Checks &checks) {
  for (const OptionalTool &tool : optionalTools) {
    if (const auto path = findTool(tool.name))
      checks.push_back({tool.name, Status::Ok, *path});
    else
      checks.push_back({tool.name, Status::Absent, "optional", tool.remedy});
  }
}

bool hasError(const Checks &checks) {
  return std::ranges::find(checks, Status::Error, &Check::status) != checks.end();
}

void writeText(const Checks &checks) {
  std::vector<Row> rows;
  for (const Check &check : checks) {
    rows.push_back({statusNames[static_cast<int>(check.status)].str(), check.subject, check.found});
    for (const StringRef line : llvm::split(check.remedy, '\n'))
      if (!line.empty())
        rows.push_back({"", "", "  " + line.trim().str()});
  }
  writeTable(llvm::outs(), "", rows);
}

void writeJson(const Checks &checks) {
  llvm::json::Array list;
  for (const Check &check : checks)
    list.push_back(llvm::json::Object{{"subject", check.subject},
                                      {"status", statusNames[static_cast<int>(check.status)]},
                                      {"found", jsonText(check.found)},
                                      {"remedy", jsonText(check.remedy)}});
  llvm::outs() << printed(
      llvm::json::Object{{"version", 1}, {"ok", !hasError(checks)}, {"checks", std::move(list)}});
}

llvm::Expected<int> run(const Arguments &arguments) {
  const std::string toolkitRoot = arguments.value("--cuda-path").value_or("");
  Checks checks;
  checkInstallation(checks);
  const std::optional<Toolkit> toolkit = checkToolkit(checks, toolkitRoot);
  checkDevices(checks, toolkit);
  // After an error the trials could only repeat it.
  if (!arguments.has("--quick") && !hasError(checks))
    checkTrials(checks, toolkitRoot);
  checkTools(checks);
  (arguments.has("--json") ? writeJson : writeText)(checks);
  return hasError(checks) ? 1 : 0;
}

constexpr Subcommand::Option options[] = {
    {"--cuda-path", "FOLDER", "The CUDA toolkit to check"},
    {"--quick", "", "Do not build and run the trial programs"},
    jsonOption,
};

} // namespace

const Subcommand doctorCommand = {
    .name = "doctor",
    .summary = "Tell what was found, what is missing and how to mend it",
    .description = R"(
Checks the installation, LLVM, the CUDA toolkit, the driver and the GPUs, then builds
and runs a small program in each model. The exit status is 1 if any check is an error.)",
    .options = options,
    .example = "opencuda doctor",
    .run = run,
};

} // namespace opencuda::deploy
