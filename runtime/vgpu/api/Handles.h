// The objects of one kind that callers hold handles to.
#pragma once

#include "runtime/vgpu/api/Status.h"

#include <cstdint>
#include <memory>
#include <unordered_map>

namespace opencuda::vgpu::api {

/// A number that no context, stream, buffer or handle of this process has had.
std::uint64_t nextId();

/// Handles are never reused and point nowhere, so a stale one, or one of another kind, is caught.
template <typename Handle> Handle newHandle() {
  constexpr std::uint64_t tag = std::uint64_t{0xCD} << 48;
  return reinterpret_cast<Handle>(tag | nextId() << 4);
}

template <typename Handle, typename Object> class Handles {
public:
  using Pointer = std::shared_ptr<Object>;

  explicit Handles(const char *kind, CUresult whenInvalid = CUDA_ERROR_INVALID_HANDLE)
      : kind_(kind), whenInvalid_(whenInvalid) {}

  Handle add(Pointer object, Handle handle = newHandle<Handle>()) {
    objects_.insert_or_assign(handle, std::move(object));
    return handle;
  }

  Checked<Pointer> find(Handle handle) const {
    if (const auto found = objects_.find(handle); found != objects_.end())
      return found->second;
    return fail(whenInvalid_, std::string("the ") + kind_ + " does not exist, or no longer does");
  }

  bool contains(Handle handle) const { return objects_.contains(handle); }

  void remove(Handle handle) { objects_.erase(handle); }

  template <typename Predicate> void removeIf(Predicate matches) {
    std::erase_if(objects_, [&](const auto &entry) { return matches(*entry.second); });
  }

private:
  const char *kind_;
  CUresult whenInvalid_;
  std::unordered_map<Handle, Pointer> objects_;
};

} // namespace opencuda::vgpu::api
