// Finds the address space of every pointer, by unification. A function is solved once, as far as
// its body decides; each call then gets a copy of what is left open in its signature.
#pragma once

#include "tools/migrate/opencl/kernels/Storage.h"

#include <map>

namespace opencuda::migrate::opencl {

/// A function as it is printed: once for each combination of spaces that it is called with.
struct Instance {
  const device::Function *function = nullptr;
  /// Of the parameters, then of the result.
  Spaces signature;

  auto operator<=>(const Instance &) const = default;
};

/// Whether the sides of a Binary are left free to point into different spaces: `this != &other`.
bool mayCompareTwoSpaces(const device::Expression &operation);

class Inference {
public:
  explicit Inference(const Storage &storage);

  /// Solves it, with all that it calls. The queries are for when every kernel has been added.
  Instance addKernel(const device::Function &kernel);
  bool hasConflictWithConstant() const { return hasConflictWithConstant_; }

  Spaces spacesOf(const Instance &in, const device::Variable &variable) const;
  Spaces spacesOf(const Instance &in, const device::Expression &expression) const;
  Spaces resultOf(const Instance &in) const;
  /// Without a function if the call closes a cycle.
  Instance calleeOf(const Instance &in, const device::Expression &call) const;
  /// Why the spaces there are wrong or uncertain; null if they are neither.
  const Note *noteOn(const device::Expression &expression) const;

private:
  /// An unknown space. The first four are the AddressSpaces themselves.
  using Slot = unsigned;
  using Slots = std::vector<Slot>;
  struct Node {
    Slot parent = 0;
    /// The same for every call.
    bool isPinned = false;
  };
  struct Solution {
    std::map<const device::Variable *, Slots> variables;
    /// Where an integer points that was made of a pointer.
    std::map<const device::Variable *, Slot> addresses;
    Slots result, signature;
    bool isComplete = false;
  };

  Slot rootOf(Slot slot) const;
  Slots fresh(const device::Type &type, bool isPinned = false);
  void unify(llvm::ArrayRef<Slot> left, llvm::ArrayRef<Slot> right, const device::Expression &at);
  Spaces resolve(const Instance &in, const Slots &slots) const;

  const Solution &solve(const device::Function &function);
  void solve(const device::Statement &statement);
  Slots slotsOf(const device::Variable &variable);
  Slots infer(const device::Expression &expression);
  Slots inferCall(const device::Expression &call);
  Slots inferAggregate(const device::Expression &aggregate);
  Slots inferCast(const device::Expression &cast);
  Slots addressOf(const device::Expression &place) const;
  std::optional<Slot> originOf(const device::Expression &integer) const;
  void trackAddress(const device::Variable *variable, const device::Expression &value);

  Storage storage_;
  std::vector<Node> nodes_;
  std::map<const device::Function *, Solution> solutions_;
  Solution *current_ = nullptr;
  /// Of the variables that are not private.
  std::map<const device::Variable *, Slots> statics_;
  std::map<const device::Expression *, Slots> values_, calls_;
  std::map<const device::Expression *, Note> notes_;
  bool hasConflictWithConstant_ = false;
};

} // namespace opencuda::migrate::opencl
