// The ways in which OpenMP lets the loop constructs nest inside `target`.
#pragma once

#include <string>
#include <vector>

namespace opencuda::nesting {

/// `loop` appears once for each level that it can bind to.
enum class Leaf {
  Target,
  Teams,
  Distribute,
  TeamsLoop,
  Parallel,
  For,
  ParallelLoop,
  Simd,
  ThreadLoop,
};

/// One pragma: a single construct, or a combined one.
struct Directive {
  std::vector<Leaf> leaves;

  bool has(Leaf leaf) const;
  bool hasLoop() const;
  std::string name() const;
};

/// Outermost first.
using Nesting = std::vector<Directive>;

bool has(const Nesting &nesting, Leaf leaf);

/// Every legal choice of constructs for the team, thread and lane levels, combined and split in
/// every legal way.
std::vector<Nesting> allNestings();

} // namespace opencuda::nesting
