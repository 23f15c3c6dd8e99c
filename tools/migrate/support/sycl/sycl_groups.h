// Groups smaller than a sub-group, and code that takes any kind of group.
#pragma once

#include "opencuda_sycl.h"

#include <optional>

namespace opencuda {

/// Adjacent lanes of a sub-group, a power of two of them.
class lanes {
public:
  lanes(sycl::sub_group group, unsigned size, unsigned parent_rank, unsigned parent_size)
      : group_(group), size_(size), parent_rank_(parent_rank), parent_size_(parent_size) {}

  unsigned size() const { return size_; }
  unsigned thread_rank() const { return group_.get_local_linear_id() % size_; }
  unsigned meta_group_rank() const { return parent_rank_ / size_; }
  unsigned meta_group_size() const { return (parent_size_ + size_ - 1) / size_; }
  sycl::sub_group get_sub_group() const { return group_; }

  template <typename T> T shfl(T value, int source) const {
    return shuffle(group_, value, source, size_);
  }
  template <typename T> T shfl_down(T value, unsigned delta) const {
    return shuffle_down(group_, value, delta, size_);
  }
  template <typename T> T shfl_up(T value, unsigned delta) const {
    return shuffle_up(group_, value, delta, size_);
  }
  template <typename T> T shfl_xor(T value, unsigned bits) const {
    return shuffle_xor(group_, value, bits, size_);
  }
  unsigned ballot(bool predicate) const {
    const unsigned first = group_.get_local_linear_id() - thread_rank();
    return opencuda::ballot(group_, predicate) >> first & ~0U >> (warp_size - size_);
  }
  int any(bool predicate) const { return ballot(predicate) != 0; }
  int all(bool predicate) const { return ballot(!predicate) == 0; }

private:
  sycl::sub_group group_;
  unsigned size_, parent_rank_, parent_size_;
};

template <unsigned Size, typename Parent = void> struct tile : lanes {
  static_assert(Size <= warp_size, "a tile must fit in a sub-group");
  explicit tile(const lanes &part) : lanes(part) {}
  static constexpr unsigned size() { return Size; }
};

/// A work-group or a tile, as the program decides while it runs.
template <int D> struct any_group {
  any_group(sycl::group<D> group) : whole(group) {}
  any_group(const lanes &part) : part(part) {}

  std::optional<sycl::group<D>> whole;
  std::optional<lanes> part;
};

/// All the work-items of a launch.
struct grid {
  template <int D>
  explicit grid(sycl::group<D> group)
      : rank(group.get_group_linear_id() * group.get_local_linear_range() +
             group.get_local_linear_id()),
        size(group.get_group_linear_range() * group.get_local_linear_range()) {}

  unsigned long long rank, size;
};

template <int D> unsigned rank_in(sycl::group<D> group) { return group.get_local_linear_id(); }
inline unsigned rank_in(const lanes &group) { return group.thread_rank(); }
inline unsigned long long rank_in(const grid &group) { return group.rank; }
template <int D> unsigned rank_in(const any_group<D> &group) {
  return group.whole ? rank_in(*group.whole) : rank_in(*group.part);
}

template <int D> unsigned size_of(sycl::group<D> group) { return group.get_local_linear_range(); }
inline unsigned size_of(const lanes &group) { return group.size(); }
inline unsigned long long size_of(const grid &group) { return group.size; }
template <int D> unsigned size_of(const any_group<D> &group) {
  return group.whole ? size_of(*group.whole) : size_of(*group.part);
}

template <int D> void barrier(sycl::group<D> group) { sycl::group_barrier(group); }
inline void barrier(const lanes &group) { sycl::group_barrier(group.get_sub_group()); }
template <int D> void barrier(const any_group<D> &group) {
  group.whole ? barrier(*group.whole) : barrier(*group.part);
}

namespace detail {

template <int D, typename Query> dim3 by_axis(Query query, unsigned missing) {
  return dim3(query(D - 1), D > 1 ? query(D - 2) : missing, D > 2 ? query(0) : missing);
}

} // namespace detail

template <typename Item> dim3 group_index(const Item &item) {
  return detail::by_axis<Item::dimensions>([&](int d) { return item.get_group(d); }, 0);
}
template <typename Item> dim3 thread_index(const Item &item) {
  return detail::by_axis<Item::dimensions>([&](int d) { return item.get_local_id(d); }, 0);
}
template <typename Item> dim3 group_size(const Item &item) {
  return detail::by_axis<Item::dimensions>([&](int d) { return item.get_local_range(d); }, 1);
}

template <typename Parent> lanes partition(sycl::sub_group group, Parent parent, unsigned size) {
  return {group, size, rank_in(parent), size_of(parent)};
}

template <unsigned Size, typename Parent>
tile<Size> partition(sycl::sub_group group, Parent parent) {
  return tile<Size>(partition(group, parent, Size));
}

template <typename T> struct least {
  T operator()(T a, T b) const { return b < a ? b : a; }
};
template <typename T> struct greatest {
  T operator()(T a, T b) const { return a < b ? b : a; }
};

template <typename T, typename Operation> T reduce(const lanes &group, T value, Operation combine) {
  for (unsigned distance = group.size() / 2; distance > 0; distance /= 2)
    value = combine(value, group.shfl_xor(value, distance));
  return value;
}

template <typename T, typename Operation = sycl::plus<T>>
T inclusive_scan(const lanes &group, T value, Operation combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = combine(value, before);
  }
  return value;
}

template <typename T, typename Operation = sycl::plus<T>>
T exclusive_scan(const lanes &group, T value, Operation combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() > 0 ? before : T();
}

} // namespace opencuda
