// Runs the code of a `declare mapper`. libomptarget would map each structure's components as a
// list of their own, miscount the structure, and forget the modifiers of its clause.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

/// What the item's mapper names, nested mappers included, each with the item's modifiers. The
/// member bits of the components do not say whose members they are.
std::vector<MapItem> componentsOf(const MapItem &item);

/// libomptarget maps nothing for the result, but still finds its address for a kernel's parameter.
MapItem withoutComponents(MapItem item);

} // namespace opencuda::openmp
