#include "runtime/openmp/Mappers.h"

namespace opencuda::openmp {
namespace {

using Components = std::vector<MapItem>;

void emptyMapper(void * /*list*/, void * /*base*/, void * /*begin*/, std::int64_t /*size*/,
                 std::int64_t /*type*/, const char * /*name*/) {}

constexpr std::int64_t inheritedFlags = MapList::alwaysFlag | MapList::deleteFlag |
                                        MapList::closeFlag | MapList::presentFlag |
                                        MapList::holdFlag;

} // namespace

Components componentsOf(const MapItem &item) {
  Components components;
  reinterpret_cast<decltype(&emptyMapper)>(item.mapper)(&components, item.base, item.begin,
                                                        item.size, item.type, item.name);
  for (MapItem &component : components)
    if (component.size > 0 && !component.has(MapList::attachFlag))
      component.type |= item.type & inheritedFlags;
  return components;
}

MapItem withoutComponents(MapItem item) {
  item.mapper = reinterpret_cast<void *>(&emptyMapper);
  return item;
}

/// A mapper adds this to its member bits, which a long array would overflow.
OPENCUDA_EXPORT std::int64_t __tgt_mapper_num_components(void * /*list*/) { return 0; }

OPENCUDA_EXPORT void __tgt_push_mapper_component(void *list, char *base, char *begin,
                                                 std::int64_t size, std::int64_t type,
                                                 const char *name) {
  static_cast<Components *>(list)->push_back({base, begin, size, type, name});
}

} // namespace opencuda::openmp
