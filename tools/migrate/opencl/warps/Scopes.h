// The flags of the constructs around a statement, and the jumps that become changes to them.
#pragma once

#include "tools/migrate/opencl/warps/Hoisting.h"

namespace opencuda::migrate::opencl {

class Scopes {
public:
  /// `continue` leaves an Iteration, which lies inside its Breakable.
  enum class Kind { Function, Branch, Breakable, Iteration };

  /// A jump out of a scope that has no flag stays as it is.
  void enter(Kind kind, device::Variable *flag) { scopes_.push_back({kind, flag}); }
  void leave() { scopes_.pop_back(); }
  /// The innermost one.
  Flag flag() const;
  /// Where a `return` that clears flags leaves its value.
  void setResult(const device::Variable &result) { result_ = &result; }

  /// Appends statements that hold no collective, for the work-items of the flag.
  void appendGuarded(llvm::ArrayRef<device::Statement> statements, Statements &out);

private:
  struct Scope {
    Kind kind;
    device::Variable *flag;
  };
  /// What lies between a statement and the scopes.
  struct Inside {
    bool loop = false, breakable = false;
  };

  Statements withoutJumps(llvm::ArrayRef<device::Statement> statements, Inside inside);
  bool replaceJump(const device::Statement &jump, Inside inside, Statements &out);

  std::vector<Scope> scopes_;
  const device::Variable *result_ = nullptr;
  unsigned replacedJumps_ = 0;
};

} // namespace opencuda::migrate::opencl
