// What CG001 needs to follow a launch from one file into its callers in others.
#pragma once

#include <map>
#include <string>

namespace opencuda::lint {

struct Node;
struct CodeTree;

/// An unchecked launch near the end of a function that its file does not call.
struct Handover {
  /// Empty for any other launch.
  std::string function;
  unsigned statementsLeft = 0;
};

/// For each function that is defined in another file, the most statements from a call to a check.
using CheckDistances = std::map<std::string, unsigned>;

Handover handoverOf(const Node &launch);
CheckDistances checkDistancesIn(const CodeTree &program);

} // namespace opencuda::lint
