#include "runtime/vgpu/api/Device.h"

#include "runtime/vgpu/api/Driver.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sstream>
#include <utility>

namespace opencuda::vgpu::api {
namespace {

[[clang::no_destroy]] std::vector<Device> devices;

/// As nvidia-smi spells it.
std::string uuidText(const CUuuid &uuid) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "GPU";
  for (size_t index = 0; index < sizeof(uuid.bytes); ++index) {
    if (index == 0 || index == 4 || index == 6 || index == 8 || index == 10)
      text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[index]);
    text.append({digits[byte >> 4], digits[byte & 15]});
  }
  return text;
}

/// One item of CUDA_VISIBLE_DEVICES: an index, or enough of a UUID to be unique.
const Device *findNamed(std::span<const Device> all, const std::string &item) {
  if (item.starts_with("GPU-")) {
    const auto matches = [&](const Device &d) { return uuidText(d.uuid()).starts_with(item); };
    return std::ranges::count_if(all, matches) == 1 ? &*std::ranges::find_if(all, matches)
                                                    : nullptr;
  }
  char *end = nullptr;
  const long index = std::strtol(item.c_str(), &end, 10);
  return end != item.c_str() && index >= 0 && index < std::ssize(all) ? &all[index] : nullptr;
}

Checked<std::vector<Device>> keepVisible(std::span<const Device> all, const std::string &list) {
  const std::string setting = "CUDA_VISIBLE_DEVICES=" + list;
  std::vector<Device> visible;
  std::istringstream items(list);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    // The first item that names no device ends the list.
    const Device *device = findNamed(all, item);
    if (!device)
      break;
    if (std::ranges::count(visible, device->slot, &Device::slot))
      return fail(CUDA_ERROR_INVALID_DEVICE, setting + " names a device twice");
    visible.push_back(*device);
  }
  if (visible.empty())
    return fail(CUDA_ERROR_NO_DEVICE, setting + " hides every device");
  return visible;
}

CUresult giveText(char *buffer, int size, const std::string &text) {
  TRY(require(buffer && size > 0, "there is no room for the text"));
  std::snprintf(buffer, size, "%s", text.c_str());
  return CUDA_SUCCESS;
}

/// Reads [domain:]bus:device[.function] in hexadecimal; only the bus differs between devices.
Checked<unsigned long> readBus(std::string text) {
  const auto colons = std::ranges::count(text, ':');
  std::ranges::replace_if(text, [](char c) { return c == ':' || c == '.'; }, ' ');
  std::istringstream stream(text);
  std::vector<unsigned long> fields;
  for (unsigned long field = 0; stream >> std::hex >> field;)
    fields.push_back(field);
  TRY(require(stream.eof() && (colons == 1 || colons == 2) && std::ssize(fields) > colons,
              "that is not a PCI bus ID"));
  const unsigned long bus = std::exchange(fields[colons - 1], 0);
  return std::ranges::max(fields) ? 0 : bus;
}

} // namespace

CUuuid Device::uuid() const {
  CUuuid id = {{static_cast<char>(bus()), static_cast<char>(processor->sm)}};
  constexpr std::string_view maker = "OpenCUDA vGPU";
  std::ranges::copy(maker, std::end(id.bytes) - maker.size());
  return id;
}

bool Device::canAccess(const Device &peer) const {
  return this != &peer && arch().major() == peer.arch().major() && !processor->integrated &&
         !peer.processor->integrated;
}

CUresult createDevices(std::span<const unsigned> sms, const char *visible) {
  std::vector<Device> all;
  for (const unsigned sm : sms)
    all.push_back({.slot = static_cast<int>(all.size()), .processor = targets::findProcessor(sm)});
  if (visible)
    all = TRY(keepVisible(all, visible));
  devices = std::move(all);
  for (int ordinal = 0; Device &device : devices)
    device.ordinal = ordinal++;
  return CUDA_SUCCESS;
}

Checked<Device *> findDevice(CUdevice ordinal) {
  if (ordinal < 0 || ordinal >= std::ssize(devices))
    return fail(CUDA_ERROR_INVALID_DEVICE, "there is no device " + std::to_string(ordinal));
  return &devices[ordinal];
}

extern "C" {

CUresult cuDeviceGetCount(int *count) {
  ENTER();
  return give(count, devices.size());
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER();
  return give(device, TRY(findDevice(ordinal))->ordinal);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  ENTER();
  return giveText(name, size, TRY(findDevice(device))->name());
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  ENTER();
  return give(uuid, TRY(findDevice(device))->uuid());
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  ENTER();
  return give(bytes, TRY(findDevice(device))->totalBytes());
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  ENTER();
  const targets::Arch arch = TRY(findDevice(device))->arch();
  TRY(give(major, arch.major()));
  return give(minor, arch.minor());
}

CUresult cuDeviceGetPCIBusId(char *id, int size, CUdevice device) {
  ENTER();
  char text[sizeof("0000:00:00.0")];
  std::snprintf(text, sizeof(text), "0000:%02X:00.0", TRY(findDevice(device))->bus());
  return giveText(id, size, text);
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *id) {
  ENTER();
  TRY(require(id, "the PCI bus ID is null"));
  const auto found = std::ranges::find(devices, static_cast<long>(TRY(readBus(id))), &Device::bus);
  if (found == devices.end())
    return fail(CUDA_ERROR_INVALID_DEVICE, std::string("there is no device at ") + id);
  return give(device, found->ordinal);
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  ENTER();
  const Device *source = TRY(findDevice(device));
  return give(canAccess, source->canAccess(*TRY(findDevice(peer))));
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer) {
  ENTER();
  const Device *source = TRY(findDevice(device));
  const bool linked = source->canAccess(*TRY(findDevice(peer)));
  if (device == peer)
    return fail(CUDA_ERROR_INVALID_DEVICE, "a device is not its own peer");
  switch (attribute) {
  case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
  case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
    return give(value, linked);
  case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
  case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED:
  case CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED:
    return give(value, 0);
  }
  return fail(CUDA_ERROR_INVALID_VALUE, "there is no such attribute");
}
}

} // namespace opencuda::vgpu::api
