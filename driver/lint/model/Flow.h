// What must hold for a node to run, and which writes a read can see. Both go by the nesting of
// statements, and need no graph; in a function with a goto, every write reaches every read.
#pragma once

#include "driver/lint/model/CodeTree.h"

namespace opencuda::lint {

/// The way from a value to a part of it: a field, or null for what an address leads to.
using Steps = std::vector<const Variable *>;

/// A variable, then the steps from it. The elements of an array count as the array. Empty for a
/// node that names no such place.
Steps pathOf(const Node &node);

/// "grid.x", "this->data"
std::string nameOf(const Steps &path);

struct Guard {
  const Node *condition = nullptr;
  /// The value that lets the node run, where one does.
  std::optional<bool> needs;
  /// The jump past the node that the condition decides; null if the node is nested in it.
  const Node *jump = nullptr;
};

/// Innermost first.
std::vector<Guard> enclosingGuards(const Node &node);

/// Those, and the conditions of each return, break or continue that can skip the node.
std::vector<Guard> guardsOf(const Node &node);

/// The loop or switch that a break or continue leaves.
const Node *targetOf(const Node &jump);

/// The innermost part around the node that does not always run; null if there is none.
const Node *branchOf(const Node &node);

/// The innermost loop around both, or null.
const Node *commonLoop(const Node &first, const Node &second);

/// Whether they are in different branches of one choice.
bool areAlternatives(const Node &first, const Node &second);

struct Write {
  /// In the function that names the variable.
  const Node *at = nullptr;
  /// What does the writing, which may be in a function that `at` calls.
  const Node *cause = nullptr;
  /// Null if it is not known.
  const Node *value = nullptr;
  /// From `value`, or from the argument of a Call, to the part that was asked for.
  Steps steps;
  bool replaces = false;
  /// The address is kept, so the write may come at any later time.
  bool escapes = false;
};

struct ReachingWrites {
  std::vector<Write> writes;
  /// Whether a parameter can still hold its argument.
  bool keepsArgument = false;
};

/// For a part of the variable that the Ref `use` names.
ReachingWrites writesReaching(const Node &use, const Steps &steps);

} // namespace opencuda::lint
