// `target update` of sections that are not contiguous, such as a[1:n:2].
//
// Clang 22 and libomptarget get many of these wrong: the rank is lost when a length is not
// constant, a lower bound is multiplied by the step, and subscripts and members before the first
// section are dropped. So the forms whose meaning can be recovered, with the help of the item's
// text, are cut into contiguous pieces here, and the others are refused.
#pragma once

#include "runtime/openmp/Abi.h"

#include <vector>

namespace opencuda::openmp {

/// Clang takes a section whose step is not constant for a contiguous one.
void refuseLostSteps(const MapList &maps);

bool hasStridedSection(const MapList &maps);

/// The same data as `maps`, in contiguous list items only.
class ContiguousItems {
public:
  explicit ContiguousItems(const MapList &maps);
  MapList maps();

private:
  void add(const MapList &maps, size_t item, void *begin, std::int64_t bytes);

  std::vector<void *> bases_;
  std::vector<void *> begins_;
  std::vector<std::int64_t> sizes_;
  std::vector<std::int64_t> types_;
  std::vector<const char *> names_;
  std::vector<void *> mappers_;
};

} // namespace opencuda::openmp
