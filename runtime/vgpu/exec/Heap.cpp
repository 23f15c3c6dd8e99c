#include "runtime/vgpu/exec/Heap.h"

#include "runtime/vgpu/exec/RangeAllocator.h"

#include <mutex>

namespace opencuda::vgpu {
namespace {

constexpr std::size_t mallocAlign = 16;

} // namespace

struct Heap::State {
  std::mutex mutex;
  std::size_t bytes = 0;
  std::optional<DeviceAddress> pages;
  std::optional<RangeAllocator> ranges;
};

Heap::Heap(std::size_t bytes) : state_(std::make_unique<State>()) { state_->bytes = bytes; }

Heap::~Heap() {
  if (state_->pages)
    unmapPages(*state_->pages);
}

std::size_t Heap::size() const {
  const std::lock_guard lock(state_->mutex);
  return state_->bytes;
}

bool Heap::resize(std::size_t bytes) {
  const std::lock_guard lock(state_->mutex);
  if (state_->pages)
    return false;
  state_->bytes = bytes;
  return true;
}

DeviceAddress Heap::allocate(std::size_t bytes, std::size_t alignment) {
  const std::lock_guard lock(state_->mutex);
  if (!state_->pages) {
    state_->pages = mapPages(MemoryKind::Device, state_->bytes);
    if (!state_->pages)
      return 0;
    state_->ranges.emplace(*state_->pages, state_->bytes, mallocAlign);
  }
  return state_->ranges->allocate(bytes, alignment).value_or(0);
}

bool Heap::release(DeviceAddress address) {
  const std::lock_guard lock(state_->mutex);
  return state_->ranges && state_->ranges->release(address);
}

} // namespace opencuda::vgpu
