#include "runtime/loader/Platform.h"

#include "offload/abi/Settings.h"
#include "runtime/loader/DriverLibrary.h"
#include "runtime/loader/FatBinary.h"
#include "runtime/loader/HardwareLibraries.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/VirtualDevices.h"
#include "targets/OldestDriver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace opencuda::loader {
namespace {

using targets::oldestDriver;
/// Exists where the kernel's half of the driver is loaded and this process may see a GPU.
constexpr const char *controlDevice = "/dev/nvidiactl";
constexpr const char *virtualHint = "; OPENCUDA_DEVICES=virtual runs without a GPU";

struct Remedy {
  CUresult status;
  const char *text;
};

constexpr Remedy initRemedies[] = {
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,
     "libcuda.so.1 and the kernel module differ in version; after an update, reboot"},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
     "take the cuda-compat folder off the library path, or reboot after a driver update"},
    {CUDA_ERROR_SYSTEM_NOT_READY, "start the fabric manager (nvidia-fabricmanager)"},
    {CUDA_ERROR_INVALID_DEVICE, "check CUDA_VISIBLE_DEVICES for repeated or unknown devices"},
};

Platform unusable(CUresult status, std::string problem) {
  return {.status = status, .problem = std::move(problem)};
}

Platform nothingVisible() {
  const char *filter = std::getenv("CUDA_VISIBLE_DEVICES");
  return unusable(CUDA_ERROR_NO_DEVICE,
                  filter ? std::string("no device is visible: CUDA_VISIBLE_DEVICES=\"") + filter +
                               "\" leaves none"
                         : "no device is visible: the NVIDIA driver finds no GPU");
}

Platform failedCall(const char *call, CUresult status) {
  std::string problem = std::string("the GPU driver is installed but does not work: ") + call +
                        " gave " + describe(status) + "\n  ";
  const auto *remedy = std::ranges::find(initRemedies, status, &Remedy::status);
  problem += remedy != std::end(initRemedies) ? remedy->text : "nvidia-smi may tell why";
  return unusable(status, problem + virtualHint);
}

Result<Device *, Platform> readDevice(int ordinal, targets::CudaVersion version) {
  CUdevice handle = 0;
  char name[256] = {};
  int major = 0;
  int minor = 0;
  if (const CUresult status = driver().cuDeviceGet(&handle, ordinal))
    return failedCall("cuDeviceGet", status);
  if (const CUresult status = driver().cuDeviceGetName(name, sizeof(name) - 1, handle))
    return failedCall("cuDeviceGetName", status);
  for (const auto &[value, attribute] :
       {std::pair(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        std::pair(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)})
    if (const CUresult status = driver().cuDeviceGetAttribute(value, attribute, handle))
      return failedCall("cuDeviceGetAttribute", status);
  return new Device(handle, {ordinal, name, static_cast<unsigned>(10 * major + minor), version});
}

Platform listDevices(targets::CudaVersion version) {
  const CUresult started = driver().cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE)
    return nothingVisible();
  if (started != CUDA_SUCCESS)
    return failedCall("cuInit", started);
  int count = 0;
  if (const CUresult status = driver().cuDeviceGetCount(&count))
    return failedCall("cuDeviceGetCount", status);
  if (count == 0)
    return nothingVisible();

  static auto *devices = new std::vector<Device *>;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const auto device = readDevice(ordinal, version);
    if (!device)
      return device.error();
    devices->push_back(*device);
  }
  return {.devices = *devices};
}

/// Starts the driver that was opened last.
Platform start() {
  targets::CudaVersion version = 0;
  if (const CUresult status = driver().cuDriverGetVersion(&version))
    return failedCall("cuDriverGetVersion", status);
  Platform started =
      version >= oldestDriver
          ? listDevices(version)
          : unusable(errorInsufficientDriver,
                     "the NVIDIA driver is too old: it supports CUDA " +
                         targets::cudaVersionText(version) + "\n  update it to " +
                         targets::driverText(oldestDriver) + " or later" + virtualHint);
  started.driverVersion = version;
  return started;
}

Platform startVirtual(std::vector<unsigned> sms) {
  if (!hasVirtualDriver())
    return unusable(errorInsufficientDriver,
                    "this program needs a real GPU: the virtual one is not among its libraries\n"
                    "  to include it in a bundle: opencuda bundle --with-virtual");
  if (sms.empty())
    sms = {fittingCapability(FatBinary::registeredImages())};
  if (const auto failure = openVirtualDriver(sms))
    return unusable(CUDA_ERROR_NOT_INITIALIZED,
                    "cannot start the virtual GPU: " + failure->message);
  Platform started = start();
  started.isVirtual = true;
  warnOfHardwareLibraries();
  return started;
}

/// Fails, saying what was found instead, only where no NVIDIA driver is installed.
Result<Platform> startNvidia() {
  std::string finding = std::string(nvidiaLibraryName) + " was not found";
  if (const auto failure = openNvidiaDriver()) {
    if (!failure->absent)
      return unusable(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
                      "the NVIDIA driver is installed but cannot be loaded: " + failure->message);
  } else if (Platform started = start(); started.status != CUDA_ERROR_STUB_LIBRARY) {
    return started;
  } else {
    finding = std::string(nvidiaLibraryName) + " is only the toolkit's stub";
  }
  if (access(controlDevice, F_OK) != 0)
    return Failure{finding};
  return unusable(errorInsufficientDriver,
                  std::string("there is an NVIDIA GPU (") + controlDevice + "), but " + finding +
                      "\n  put the driver's own on the library path (in a container: --gpus all)" +
                      virtualHint);
}

void noteVirtualOnlyVariables() {
  for (const auto &[name, option] :
       {std::pair("OPENCUDA_CHECK", "--check"), {"OPENCUDA_DEBUG", "--debug"}})
    if (const char *value = std::getenv(name); value && *value)
      printNote(std::string(name) + " does not apply to a real GPU; use `opencuda run " + option +
                "`, or set OPENCUDA_DEVICES=virtual");
}

Platform discover() {
  if (!settings())
    return unusable(CUDA_ERROR_NOT_INITIALIZED, settings().error().message);
  const DeviceRequest &request = settings()->devices;
  if (request.mode == DeviceRequest::Mode::Virtual)
    return startVirtual(request.sms);

  const Result<Platform> real = startNvidia();
  if (real) {
    noteVirtualOnlyVariables();
    return *real;
  }
  const std::string noDriver = "no NVIDIA driver (" + real.error().message + ")";
  if (request.mode == DeviceRequest::Mode::Real)
    return unusable(CUDA_ERROR_NO_DEVICE,
                    "no device is visible: OPENCUDA_DEVICES=real, and there is " + noDriver);
  Platform standIn = startVirtual({});
  if (standIn.status == CUDA_SUCCESS)
    printNote(noDriver + ", so kernels run on the CPU, as a virtual " +
              targets::Arch{standIn.devices.front()->identity().sm}.name() + " GPU");
  else if (standIn.status != CUDA_ERROR_NO_DEVICE)
    standIn.problem += "\n  it was needed because there is " + noDriver;
  return standIn;
}

Platform withPreference(Platform found) {
  found.byPreference = found.devices;
  if (found.devices.empty() || !settings()->rank)
    return found;
  const LocalRank &rank = *settings()->rank;
  static auto *order = new std::vector(found.devices.begin(), found.devices.end());
  std::ranges::rotate(*order, order->begin() + rank.number % order->size());
  found.byPreference = *order;

  const std::string device = order->front()->label();
  if (rank.variable.empty())
    printNote("OPENCUDA_BIND=local-rank, but neither MPI nor Slurm has given this process a rank, "
              "so it defaults to " +
              device);
  else if (settings()->log.select)
    printNote("local rank " + std::to_string(rank.number) + " (" + std::string(rank.variable) +
              ") defaults to " + device);
  return found;
}

/// Answers without starting either driver.
bool willBeVirtual(const DeviceRequest &request) {
  return request.mode == DeviceRequest::Mode::Virtual ||
         (request.mode == DeviceRequest::Mode::Auto && !dlopen(nvidiaLibraryName, RTLD_LAZY));
}

/// A program may fail in such a library before it calls us, or open one later.
[[gnu::destructor]] void explainLibrariesAtExit() {
  if (usesHardwareLibrary() && settings() && willBeVirtual(settings()->devices))
    warnOfHardwareLibraries();
}

} // namespace

const Platform &platform() {
  static const auto *found = new Platform(withPreference(discover()));
  return *found;
}

int boundDevice() {
  if (!settings() || !settings()->rank || settings()->rank->number == 0)
    return 0;
  if (const DeviceRequest &request = settings()->devices;
      request.sms.empty() && willBeVirtual(request))
    return 0;
  return platform().devices.empty() ? 0 : platform().byPreference.front()->ordinal();
}

CUresult initialize() {
  const Platform &found = platform();
  if (found.status != CUDA_SUCCESS)
    printErrorOnce(found.problem);
  return found.status;
}

} // namespace opencuda::loader
