// What the code of a `declare mapper` calls, to list the components of a structure.
//
// libomptarget 22 keeps no reference count for the first component, which is the structure itself.
// It would stay mapped for ever, and later regions would see its old members. So an entry that maps
// nothing goes first, unknown to the mapper.

#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Libomptarget.h"

namespace opencuda::openmp {
namespace {

/// The member bits of a type hold the position of the parent's entry, counted from 1.
constexpr std::int64_t onePosition = MapList::memberBits & -MapList::memberBits;

/// Of the list that this thread is making.
thread_local bool hasFiller = false;

/// As a member is, whose parent the construct maps and counts. Counting it again would make
/// libomptarget take it for present already, and not copy it.
bool isInSeveralItems(const void *address) {
  if (!Construct::current())
    return false;
  const MapList &maps = Construct::current()->maps();
  unsigned items = 0;
  for (size_t item = 0; item < maps.count; ++item) {
    const auto *begin = static_cast<const char *>(maps.begins[item]);
    items += !(maps.types[item] & (MapList::literalFlag | MapList::attachFlag)) &&
             address >= begin && address < begin + maps.sizes[item];
  }
  return items > 1;
}

} // namespace

OPENCUDA_EXPORT std::int64_t __tgt_mapper_num_components(void *list) {
  const std::int64_t count = IN_LIBOMPTARGET(__tgt_mapper_num_components)(list);
  return count > 0 ? count - hasFiller : 0;
}

OPENCUDA_EXPORT void __tgt_push_mapper_component(void *list, void *base, void *begin,
                                                 std::int64_t size, std::int64_t type, void *name) {
  const auto push = IN_LIBOMPTARGET(__tgt_push_mapper_component);
  if (__tgt_mapper_num_components(list) == 0) {
    hasFiller = !isInSeveralItems(begin);
    if (hasFiller)
      push(list, nullptr, nullptr, 0, MapList::literalFlag, nullptr);
  }
  if (hasFiller && (type & MapList::memberBits))
    type = static_cast<std::int64_t>(static_cast<std::uint64_t>(type) + onePosition);
  push(list, base, begin, size, type, name);
}

} // namespace opencuda::openmp
