// A map list as items that can be added and changed, where Clang has one array for each field.
#pragma once

#include "runtime/openmp/Abi.h"

#include <span>
#include <vector>

namespace opencuda::openmp {

struct MapItem {
  char *base = nullptr;
  char *begin = nullptr;
  std::int64_t size = 0;
  std::int64_t type = 0;
  const char *name = nullptr;
  void *mapper = nullptr;

  char *end() const { return begin + size; }
  /// Whether it has any of them.
  bool has(std::int64_t flags) const { return type & flags; }
  bool mapsStorage() const {
    return !has(MapList::literalFlag | MapList::privateFlag | MapList::attachFlag);
  }
};

MapItem itemAt(const MapList &maps, size_t index);

/// The arrays that libomptarget takes.
class MapArrays {
public:
  explicit MapArrays(std::span<const MapItem> items);
  MapList maps();

private:
  std::vector<void *> bases_;
  std::vector<void *> begins_;
  std::vector<std::int64_t> sizes_;
  std::vector<std::int64_t> types_;
  std::vector<const char *> names_;
  std::vector<void *> mappers_;
};

} // namespace opencuda::openmp
