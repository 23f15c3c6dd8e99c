// One allocation or variable in global memory: its life, and which of its bytes have been written.
#pragma once

#include "offload/abi/Finding.h"
#include "runtime/vgpu/exec/Memory.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace opencuda::vgpu::check {

class Region {
public:
  enum class Type { Device, Managed, Pinned, Registered, Mapped, Heap, Variable, Constant };
  enum class Life { Pending, Live, Freed };
  enum class Content : std::uint8_t {
    Unwritten,
    Written,
    /// A kernel has copied an unwritten value here, which is a fault once the host fetches it.
    CopiedUnwritten,
  };

  /// `origin` is a variable's name, or else the place of the allocation.
  Region(Type type, DeviceAddress address, std::size_t bytes, std::string origin);

  const Type type;
  const DeviceAddress address;
  const std::size_t bytes;
  const std::string origin;

  // Set before a kernel can know the address.
  /// The ordinal, or -1 where every device may use it.
  int device = -1;
  /// The driver's Allocation, or the Heap.
  std::weak_ptr<const void> allocation;
  const void *heap = nullptr;
  /// Not to do so is a leak.
  std::atomic<bool> mustBeFreed = false;

  std::atomic<Life> life = Life::Live;
  void free(std::string place);

  bool holds(DeviceAddress start, std::size_t size) const {
    return start - address < bytes && size <= bytes - (start - address);
  }
  /// "4000 bytes of device memory allocated at saxpy.cu:31"
  std::string description() const;
  std::string_view typeName() const;

  // Where writes are not tracked, every byte counts as written.

  bool tracksWrites() const { return contents_ != nullptr; }
  bool isUntouched() const { return tracksWrites() && !touched_; }
  std::size_t unwrittenBytes(DeviceAddress start, std::size_t size) const;
  void mark(DeviceAddress start, std::size_t size, Content content);
  /// Keeps the first, for when CopiedUnwritten bytes reach the host.
  void suspect(const Finding &finding);
  bool hasSuspect() const { return hasSuspect_; }
  /// For a copy by the driver. A null region is ordinary host memory.
  static void copy(Region *to, DeviceAddress target, Region *from, DeviceAddress source,
                   std::size_t size);
  /// Gives the pages of a freed region back to the system; they stay mapped.
  void discard();

private:
  std::size_t poisonedBytes(DeviceAddress start, std::size_t size) const;
  Content *contentsAt(DeviceAddress start) const { return contents_.get() + (start - address); }

  /// One for each byte, from calloc so that they cost nothing until written.
  std::unique_ptr<Content, decltype(&std::free)> contents_{nullptr, std::free};
  std::atomic<bool> touched_ = false;
  /// The host writes managed memory unseen, so it starts with a pattern that stands for Unwritten.
  bool poisoned_ = false;

  mutable std::mutex mutex_;
  std::string freedAt_;
  std::atomic<bool> hasSuspect_ = false;
  Finding suspect_ = {};
};

using RegionPointer = std::shared_ptr<Region>;

} // namespace opencuda::vgpu::check
