// What may differ between the work-items of a group. Whatever is not known to be the same varies.
#pragma once

#include "tools/migrate/opencl/warps/Collectives.h"

#include <llvm/ADT/DenseMap.h>

namespace opencuda::migrate::opencl {

/// The kinds of jump that leave some code.
struct Jumps {
  bool breaks = false, continues = false, returns = false;
};

Jumps jumpsOutOf(llvm::ArrayRef<device::Statement> statements);

class Uniformity {
public:
  explicit Uniformity(const std::deque<device::Function> &functions);

  /// Looks at the functions as they now are, and says whether more of their first variables turned
  /// out to vary.
  bool update();

  const FunctionsWith &collectives() const { return collectives_; }
  bool varies(const device::Expression &expression) const;
  /// Whether work-items may take different ways through an if, a switch or a loop.
  bool diverges(const device::Statement &statement) const;
  /// Those that only some work-items may take.
  Jumps divergentJumps(llvm::ArrayRef<device::Statement> statements) const;
  /// Whether only some work-items may evaluate a collective in it.
  bool hasDivergentCollective(const device::Expression &expression) const;

private:
  /// `depth` counts the divergent constructs around it.
  void visit(const device::Statement &statement, unsigned depth);
  void visit(const device::Expression &expression, unsigned depth);

  const std::deque<device::Function> &functions_;
  FunctionsWith collectives_, sources_;
  std::set<const device::Variable *> original_, varying_;
  /// Of each declaration. Work-items that all came that far agree on what is assigned there.
  llvm::DenseMap<const device::Variable *, unsigned> depths_;
};

} // namespace opencuda::migrate::opencl
