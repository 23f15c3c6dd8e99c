// Extensions of DPC++, for code that can be handed no argument: an operator, a constructor, a
// function that the host calls too.
#pragma once

#include "opencuda_sycl.h"

#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>

namespace opencuda {

template <int D> sycl::nd_item<D> this_item() {
  return sycl::ext::oneapi::this_work_item::get_nd_item<D>();
}

/// The work-group's T. Any type serves as the tag that tells one variable from another.
template <typename T, typename Tag> T &static_local() {
  struct alignas(std::max<size_t>(alignof(T), 16)) bytes {
    char all[sizeof(T)];
  };
  sycl::ext::oneapi::experimental::work_group_static<bytes> memory;
  return *reinterpret_cast<T *>(&memory);
}

/// Where device code finds a global, once `publish` has stored its address.
template <typename T> using global_address = sycl::ext::oneapi::experimental::device_global<T *>;

template <typename T> void publish(global_address<T> &address, T &variable) {
  T *const value = &variable;
  queue().memcpy(address, &value).wait();
}

/// The property that gives a kernel the local memory that its launch asks for.
inline auto scratch_size(const launch &shape) {
  namespace experimental = sycl::ext::oneapi::experimental;
  return experimental::properties{
      experimental::work_group_scratch_size(shape.local_count() * sizeof(uint4))};
}

template <typename T> T *scratch_memory() {
  return static_cast<T *>(sycl::ext::oneapi::experimental::get_work_group_scratch_memory());
}

} // namespace opencuda
