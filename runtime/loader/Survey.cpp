#include "offload/abi/Survey.h"

#include "runtime/loader/Platform.h"

#include <algorithm>

namespace opencuda::loader {
namespace {

CUresult examine(const Device &device, Survey::Gpu &gpu) {
  gpu.name = device.identity().name;
  gpu.sm = device.identity().sm;
  CUuuid uuid;
  if (const CUresult status = driver().cuDeviceGetUuid(&uuid, device.handle()))
    return status;
  std::ranges::copy(uuid.bytes, gpu.uuid.begin());
  if (const CUresult status = driver().cuDeviceTotalMem(&gpu.memoryBytes, device.handle()))
    return status;
  for (const Device *peer : platform().devices) {
    int reaches = 1;
    if (peer != &device)
      if (const CUresult status =
              driver().cuDeviceCanAccessPeer(&reaches, device.handle(), peer->handle()))
        return status;
    gpu.reaches.push_back(reaches);
  }
  return driver().cuDeviceGetAttribute(&gpu.multiprocessors,
                                       CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device.handle());
}

} // namespace

void opencudaSurvey(Survey &survey) {
  const Platform &found = platform();
  survey = {
      .problem = found.problem, .isVirtual = found.isVirtual, .driverVersion = found.driverVersion};
  for (const Device *device : found.devices)
    if (const CUresult status = examine(*device, survey.gpus.emplace_back())) {
      survey.problem = "cannot query " + device->label() + ": " + describe(status);
      survey.gpus.clear();
      return;
    }
}

} // namespace opencuda::loader
