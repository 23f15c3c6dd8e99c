// Gives one name to memory that a run of the program reaches by several.
#pragma once

#include "driver/lint/model/Flow.h"

#include <map>

namespace opencuda::lint {

/// Some memory, named by a path to it; empty if it is not known.
using Place = Steps;

/// Whether `place` lies within `prefix` or behind a pointer in it.
bool startsWith(const Place &place, const Place &prefix);

/// Whether `part` lies within `whole`, and not behind a pointer in it.
bool covers(const Place &whole, const Place &part);

class Aliases {
public:
  Place placeOf(const Node &object) const;
  Place pointeeOf(const Node &address) const;

  /// Has a pointer point to `place`, or a parameter of class type stand for it. If that is not
  /// known, the name leads to memory of its own.
  void bind(const Place &name, const Place &place);

private:
  std::map<Place, Place> bound_;
};

} // namespace opencuda::lint
