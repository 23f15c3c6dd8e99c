#include "driver/lint/rules/Aliases.h"

#include <algorithm>

namespace opencuda::lint {

using enum Node::Kind;

bool startsWith(const Place &place, const Place &prefix) {
  return place.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), place.begin());
}

bool covers(const Place &whole, const Place &part) {
  return !whole.empty() && startsWith(part, whole) &&
         std::find(part.begin() + whole.size(), part.end(), nullptr) == part.end();
}

Place Aliases::placeOf(const Node &object) const {
  if (object.is(Ref)) {
    const auto alias =
        object.shape == Shape::Record ? bound_.find({object.variable}) : bound_.end();
    return alias == bound_.end() ? Place{object.variable} : alias->second;
  }
  if (object.is(Index) || object.is(Deref))
    return pointeeOf(object[0]);
  Place place = object.is(Member) ? placeOf(object[0]) : Place{};
  if (!place.empty())
    place.push_back(object.variable);
  return place;
}

Place Aliases::pointeeOf(const Node &address) const {
  if (address.is(AddressOf))
    return placeOf(address[0]);
  if (address.is(Operator) || address.is(Assign))
    return pointeeOf(address[isAddress(address[0].shape) ? 0 : address.children.size() - 1]);
  Place place = placeOf(address.is(Contents) ? address[0] : address);
  if (place.empty() || address.shape != Shape::Pointer)
    return place;
  if (const auto alias = bound_.find(place); alias != bound_.end() && !address.is(Contents))
    return alias->second;
  place.push_back(nullptr);
  return place;
}

void Aliases::bind(const Place &name, const Place &place) {
  if (place.empty())
    bound_.erase(name);
  else
    bound_[name] = place;
}

} // namespace opencuda::lint
