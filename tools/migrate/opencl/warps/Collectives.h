// Collectives: what every work-item of a group must reach together, since it holds a barrier.
#pragma once

#include "tools/migrate/model/DeviceQueries.h"

#include <set>

namespace opencuda::migrate::opencl {

using Statements = std::vector<device::Statement>;

struct Collective {
  /// How a work-item that CUDA would not bring here takes part without changing the result.
  enum class Bystander { AsItIs, VotesFalse, VotesTrue, LeavesMask };

  llvm::StringRef name;
  bool isOfWarp = true;
  Bystander bystander = Bystander::AsItIs;
  /// For a variable that holds its result; empty if it is only a barrier.
  llvm::StringRef resultName;
};

/// Null unless it is a collective intrinsic.
const Collective *findCollective(const device::Expression &expression);

inline bool isCollective(const device::Expression &each) { return findCollective(each); }
/// &&, || or ?:, which evaluate some operands only if the first one says so.
bool isShortCircuit(const device::Expression &expression);

device::Expression makeFullMask();
/// Of the whole warp.
device::Expression makeBallot(device::Expression condition);
device::Expression makeGroupAny(device::Expression condition);

/// The functions that hold, or lead to, an intrinsic that passes `test`.
class FunctionsWith {
public:
  using Test = bool (*)(const device::Expression &);
  FunctionsWith(const std::deque<device::Function> &functions, Test test);

  bool contains(const device::Function &function) const { return functions_.contains(&function); }
  /// Whether it is such an intrinsic, or a call of such a function.
  bool matches(const device::Expression &expression) const {
    return test_(expression) || functions_.contains(expression.function);
  }
  template <class Root> bool occurIn(const Root &root) const {
    return device::anyExpression(root, [&](const auto &each) { return matches(each); });
  }

  /// Whether it is a short circuit that may skip one.
  bool areChosenBy(const device::Expression &expression) const;
  /// Up to the last statement that has one.
  llvm::ArrayRef<device::Statement> throughLast(llvm::ArrayRef<device::Statement> statements) const;

private:
  Test test_;
  std::set<const device::Function *> functions_;
};

} // namespace opencuda::migrate::opencl
