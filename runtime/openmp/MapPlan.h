// Turns a construct's map list into one that libomptarget carries out as OpenMP specifies.
//
// libomptarget takes the items one by one: it counts a reference for each, and copies an item only
// if that made or ended the mapping. OpenMP counts once for the whole construct. The two differ
// when items share storage: two pointers to one array, a structure and what its mapper names, two
// parts of one array. So such items become members of one block, which alone is counted.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

enum class MapPhase { Entry, Exit, WholeRegion };

struct MapPlan {
  /// Starts with the construct's own items, in their places.
  std::vector<MapItem> items;
  /// To be updated first. libomptarget ignores `always` for data that holds an attached pointer.
  std::vector<MapItem> refreshed;
  /// Where libomptarget leaves each device address that the construct wants, and for which item.
  struct Answer {
    size_t place;
    size_t item;
  };
  std::vector<Answer> answers;
};

MapPlan planMaps(const MapList &maps, MapPhase phase, int device);

} // namespace opencuda::openmp
