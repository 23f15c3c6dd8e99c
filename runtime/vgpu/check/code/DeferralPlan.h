// Finds the loads whose values a thread may discard, and where those values can go.
//
// An optimiser moves a load above its condition, so threads read what the program never had them
// read. Such a load is checked for races only once its value is used: when it is stored or passed
// on, forms an address or decides a branch. That check is as good as one at the load if the thread
// has not synchronised in between, so a value that lives across a barrier, say, counts as used.
#pragma once

#include "runtime/vgpu/check/code/Body.h"

#include <llvm/ADT/SmallVector.h>

namespace opencuda::vgpu::check {

/// Each element of a deferred load has one of a frame's slots, which a mask names by a bit. With
/// more elements than slots, they take turns.
using SlotMask = std::uint64_t;
inline constexpr unsigned slotCount = 64;

struct DeferralPlan {
  using Registers = llvm::SmallVector<unsigned, 4>;

  struct Step {
    /// It only computes its results from its inputs, which is no use of them.
    bool computes = false;
    Registers inputs;
    /// Of a computation or a load. Any other instruction has all its registers among the inputs.
    Registers results;
    /// One for each result of a deferred load, or for each byte of a word that is taken apart.
    llvm::SmallVector<unsigned char, 4> slots;
    /// Of the bytes of such a word that a computation leaves out.
    SlotMask ignored = 0;

    /// The reads in these slots can wait no longer, if any of these registers depends on them.
    SlotMask expiring = 0;
    /// It is an atomic or volatile access that releases nothing. The reads then expire only if it
    /// acquires something, which shows when it runs.
    bool mayAcquire = false;
    Registers survivors;
  };

  DeferralPlan() = default;
  DeferralPlan(const ptx::Function &function, const ControlFlow &flow);

  /// In the order of the body; empty if no load is deferred.
  std::vector<Step> steps;
  /// By register: the slots that its value may depend on.
  std::vector<SlotMask> dependencies;
  unsigned usedSlots = 0;
};

/// Whether it is `selp`, or an `and` or `or` of predicates, whose result may ignore an input.
bool selects(const ptx::Instruction &instruction);

} // namespace opencuda::vgpu::check
