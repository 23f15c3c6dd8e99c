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
  Taskloop,
};

/// One pragma: a single construct, or a combined one.
struct Directive {
  std::vector<Leaf> leaves;

  bool has(Leaf leaf) const;
  bool hasAny(std::initializer_list<Leaf> some) const;
  bool hasLoop() const;
  /// Whether it has the construct that is spelled `loop`.
  bool hasGenericLoop() const;
  /// Whether it starts teams, threads, lanes or tasks, or lets the compiler do so.
  bool isConcurrent() const;
  /// Whether it starts by sharing a loop among the teams or threads of an outer directive.
  bool sharesOuterWork() const;
  std::string name() const;
};

/// Outermost first.
using Nesting = std::vector<Directive>;

bool has(const Nesting &nesting, Leaf leaf);

/// Every legal choice of constructs for the team, thread and lane levels, combined and split in
/// every legal way.
std::vector<Nesting> allNestings();

} // namespace opencuda::nesting
