// What a kernel needs: the shape of its launch, local memory, atomics and shuffles.
#pragma once

#include "sycl_math.h"
#include "sycl_queues.h"
#include "sycl_vectors.h"

namespace opencuda {

/// The size of sub-group that a kernel asks for if it counts on one.
inline constexpr int warp_size = 32;
inline constexpr unsigned max_block_size = 1024, max_block_depth = 64, max_grid_rows = 65535;

/// Local memory whose size a launch gives, aligned for any type.
using dynamic_accessor = sycl::local_accessor<uint4>;

template <typename T> T *pointer_to(const dynamic_accessor &memory) {
  return reinterpret_cast<T *>(&memory[0]);
}

template <typename T, size_t Alignment> struct alignas(Alignment) aligned {
  T value;
};

/// Makes a kernel differ from one of the same name in another source.
template <int Number> struct source_tag {};

/// Where and in what shape a kernel runs.
class launch {
public:
  launch(dim3 grid, dim3 block, size_t local_bytes = 0, queue_ptr stream = nullptr)
      : grid_(grid), block_(block), local_bytes_(local_bytes), stream_(stream) {}

  /// A failure becomes the last error.
  template <typename CommandGroup> void submit(CommandGroup commands) const {
    const size_t block_size = range<3>(block_).size();
    if (range<3>(grid_).size() == 0 || grid_.x > INT_MAX || grid_.y > max_grid_rows ||
        grid_.z > max_grid_rows || block_size == 0 || block_size > max_block_size ||
        block_.z > max_block_depth)
      detail::fail(invalid_configuration);
    else
      SYCL_STATUS(queue(stream_).submit(commands));
  }

  template <int D> sycl::range<D> local_range() const { return range<D>(block_); }

  template <int D> sycl::nd_range<D> nd_range() const {
    return {range<D>(grid_) * local_range<D>(), local_range<D>()};
  }

  /// With each work-group as one row: see flat_item.
  template <int D> sycl::nd_range<D> flat_nd_range() const {
    const sycl::range<D> row = range<D>(local_range<D>().size());
    return {range<D>(grid_) * row, row};
  }

  /// How many of them the launch's local memory holds; never none, which SYCL may refuse.
  template <typename T = uint4> size_t local_count() const {
    return std::max<size_t>((local_bytes_ + sizeof(T) - 1) / sizeof(T), 1);
  }

private:
  template <int D> static sycl::range<D> range(dim3 size) {
    if ((D < 3 && size.z != 1) || (D < 2 && size.y != 1))
      untranslated("A launch with more dimensions than its kernel");
    if constexpr (D == 1)
      return {size.x};
    else if constexpr (D == 2)
      return {size.y, size.x};
    else
      return {size.z, size.y, size.x};
  }

  dim3 grid_, block_;
  size_t local_bytes_;
  queue_ptr stream_;
};

/// A warp runs on from one row of a block into the next, and a sub-group need not. So a kernel with
/// sub-groups runs each work-group as one row, and this gives it back its shape.
template <int D> class flat_item {
public:
  static constexpr int dimensions = D;

  flat_item(sycl::nd_item<D> item, sycl::range<D> shape) : item_(item), shape_(shape) {}

  size_t get_local_id(int dimension) const {
    size_t id = item_.get_local_linear_id();
    for (int inner = D - 1; inner > dimension; --inner)
      id /= shape_[inner];
    return id % shape_[dimension];
  }
  size_t get_local_range(int dimension) const { return shape_[dimension]; }
  size_t get_group(int dimension) const { return item_.get_group(dimension); }
  size_t get_group_range(int dimension) const { return item_.get_group_range(dimension); }
  size_t get_global_id(int dimension) const {
    return get_group(dimension) * shape_[dimension] + get_local_id(dimension);
  }
  size_t get_global_range(int dimension) const {
    return get_group_range(dimension) * shape_[dimension];
  }
  sycl::group<D> get_group() const { return item_.get_group(); }
  sycl::sub_group get_sub_group() const { return item_.get_sub_group(); }

private:
  sycl::nd_item<D> item_;
  sycl::range<D> shape_;
};

template <sycl::memory_scope Scope = sycl::memory_scope::device, typename T>
sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope> atomic_ref(T &object) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>(object);
}

// Each of these gives the old value.
template <typename Atomic>
auto compare_and_swap(Atomic object, typename Atomic::value_type expected,
                      typename Atomic::value_type desired) {
  object.compare_exchange_strong(expected, desired);
  return expected;
}

template <typename Atomic> unsigned increment_wrapping(Atomic object, unsigned last) {
  unsigned old = object.load();
  while (!object.compare_exchange_weak(old, old >= last ? 0 : old + 1)) {
  }
  return old;
}

template <typename Atomic> unsigned decrement_wrapping(Atomic object, unsigned last) {
  unsigned old = object.load();
  while (!object.compare_exchange_weak(old, old == 0 || old > last ? last : old - 1)) {
  }
  return old;
}

// Shuffles within segments of `width` lanes. A lane whose source lies outside keeps its own value,
// where SYCL's shift_group_left and its kin give an unspecified one.
template <typename T> T shuffle(sycl::sub_group group, T value, int source, int width = warp_size) {
  const int lane = group.get_local_linear_id();
  return sycl::select_from_group(group, value, (lane & -width) | (source & (width - 1)));
}

template <typename T>
T shuffle_down(sycl::sub_group group, T value, unsigned delta, unsigned width = warp_size) {
  const unsigned lane = group.get_local_linear_id();
  return sycl::select_from_group(group, value, lane % width + delta < width ? lane + delta : lane);
}

template <typename T>
T shuffle_up(sycl::sub_group group, T value, unsigned delta, unsigned width = warp_size) {
  const unsigned lane = group.get_local_linear_id();
  return sycl::select_from_group(group, value, lane % width >= delta ? lane - delta : lane);
}

template <typename T>
T shuffle_xor(sycl::sub_group group, T value, unsigned bits, unsigned width = warp_size) {
  const unsigned lane = group.get_local_linear_id(), source = lane ^ (bits % warp_size);
  return sycl::select_from_group(group, value, source / width <= lane / width ? source : lane);
}

/// A bit for each lane of `mask` whose predicate holds.
inline unsigned ballot(sycl::sub_group group, bool predicate, unsigned mask = ~0U) {
  const unsigned bit = unsigned(predicate) << group.get_local_linear_id();
  return sycl::reduce_over_group(group, bit, sycl::bit_or<>()) & mask;
}

/// A bit for each lane of `mask` that has the same value.
template <typename T> unsigned lanes_matching(sycl::sub_group group, T value, unsigned mask = ~0U) {
  unsigned matching = 0;
  for (unsigned lane = 0; lane < group.get_local_linear_range(); ++lane)
    matching |= unsigned(sycl::select_from_group(group, value, lane) == value) << lane;
  return matching & mask;
}

// Barriers that also combine a predicate.
template <int D> int barrier_count(sycl::group<D> group, bool predicate) {
  sycl::group_barrier(group);
  return sycl::reduce_over_group(group, int(predicate), sycl::plus<>());
}
template <int D> int barrier_any(sycl::group<D> group, bool predicate) {
  sycl::group_barrier(group);
  return sycl::any_of_group(group, predicate);
}
template <int D> int barrier_all(sycl::group<D> group, bool predicate) {
  sycl::group_barrier(group);
  return sycl::all_of_group(group, predicate);
}

} // namespace opencuda
