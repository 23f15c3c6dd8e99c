// Which work-items may differ in a value, or in the way that they take.
#pragma once

#include "tools/migrate/model/Device.h"

#include <map>

namespace opencuda::migrate::sycl {

enum class Varies { Never, ByWarp, ByLane };

class Divergence {
public:
  /// Why not all work-items may come to a call.
  struct Absence {
    /// Some take another branch, or leave a loop sooner.
    Varies branch = Varies::Never;
    /// Some have returned from the kernel.
    Varies exit = Varies::Never;
  };

  explicit Divergence(const device::Module &module);

  Varies of(const device::Expression &expression) const;
  Varies of(const device::Variable &variable) const;
  /// Of each Intrinsic and Call.
  const std::map<const device::Expression *, Absence> &absences() const { return absences_; }

private:
  struct Position {
    const device::Function *function = nullptr;
    const device::Statement *loop = nullptr;
    Varies branch = Varies::Never;
    /// How many of the constructs around it vary.
    unsigned depth = 0;

    Position within(Varies choice) const {
      return {function, loop, std::max(branch, choice), depth + (choice != Varies::Never)};
    }
  };

  void raise(const void *subject, Varies level);
  Varies known(const void *subject) const;
  bool countsLanes(const device::Expression &expression) const;
  void visit(const std::vector<device::Statement> &statements, Position position);
  void visit(const device::Statement &statement, Position position);
  void visit(const device::Expression &expression, Position position);

  /// Of variables, of functions' results and of loops' ends.
  std::map<const void *, Varies> levels_;
  std::map<const device::Variable *, const device::Expression *> fixedValues_;
  std::map<const device::Function *, Absence> entries_;
  std::map<const device::Expression *, Absence> absences_;
  /// Of the returns so far in the function that is being visited.
  Varies returned_ = Varies::Never;
  /// The same, of the continues so far in this round of a loop.
  Varies continued_ = Varies::Never;
  /// Of declarations and loops. All that came that far agree on what is done at that depth.
  std::map<const void *, unsigned> depths_;
  bool isChanged_ = false;
};

bool isBarrier(const device::Expression &expression);
bool isWarpOperation(const device::Expression &expression);
/// A barrier, or a call that leads to one.
bool leadsToBarrier(const device::Expression &expression);

} // namespace opencuda::migrate::sycl
