// The GPUs that the driver poses as.
#pragma once

#include "runtime/vgpu/api/Handles.h"
#include "targets/Processor.h"

#include <span>

namespace opencuda::vgpu::api {

inline constexpr int maxDevices = 32;
inline constexpr std::size_t maxPitch = 0x7fffffff;
/// Of every allocation and of every pitched row.
inline constexpr std::size_t allocationAlignment = 512;

struct Device {
  CUdevice ordinal = 0;
  /// Its place before CUDA_VISIBLE_DEVICES applies, which gives its UUID and its bus.
  int slot = 0;
  const targets::Processor *processor = nullptr;
  std::size_t usedBytes = 0;

  /// The handle outlives every reset of the primary context.
  CUcontext primaryContext = newHandle<CUcontext>();
  unsigned primaryUsers = 0;
  unsigned primaryFlags = 0;

  CUmemoryPool defaultPool = nullptr;
  CUmemoryPool currentPool = nullptr;

  const targets::Limits &limits() const { return processor->limits; }
  targets::Arch arch() const { return {processor->sm}; }
  std::string name() const { return "Virtual " + std::string(processor->product.name); }
  std::size_t totalBytes() const { return std::size_t{processor->product.memoryGiB} << 30; }
  int bus() const { return slot + 1; }
  CUuuid uuid() const;
  bool canAccess(const Device &peer) const;
};

/// `visible` is the value of CUDA_VISIBLE_DEVICES, or null.
CUresult createDevices(std::span<const unsigned> sms, const char *visible);

Checked<Device *> findDevice(CUdevice ordinal);

int attributeOf(const Device &device, CUdevice_attribute attribute);

} // namespace opencuda::vgpu::api
