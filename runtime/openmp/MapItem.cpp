#include "runtime/openmp/MapItem.h"

#include "runtime/openmp/SourceRecord.h"

namespace opencuda::openmp {

MapItem itemAt(const MapList &maps, size_t index) {
  return {static_cast<char *>(maps.bases[index]),
          static_cast<char *>(maps.begins[index]),
          maps.sizes[index],
          maps.types[index],
          maps.names ? maps.names[index] : nullptr,
          maps.mappers ? maps.mappers[index] : nullptr};
}

MapArrays::MapArrays(std::span<const MapItem> items)
    : bases_(items.size()), begins_(items.size()), sizes_(items.size()), types_(items.size()),
      names_(items.size()), mappers_(items.size()) {
  for (size_t index = 0; index < items.size(); ++index) {
    const MapItem &item = items[index];
    bases_[index] = item.base;
    begins_[index] = item.begin;
    sizes_[index] = item.size;
    types_[index] = item.type;
    names_[index] = parsable(item.name);
    mappers_[index] = item.mapper;
  }
}

MapList MapArrays::maps() {
  return {static_cast<std::uint32_t>(bases_.size()),
          bases_.data(),
          begins_.data(),
          sizes_.data(),
          types_.data(),
          names_.data(),
          mappers_.data()};
}

} // namespace opencuda::openmp
