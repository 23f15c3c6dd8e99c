// A collective in one branch of an `if` may meet its like in the other: since Volta, the lanes of a
// mask need not wait at the same instruction. Running the branches in turn would keep them apart.
#pragma once

#include "tools/migrate/opencl/warps/Hoisting.h"

namespace opencuda::migrate::opencl {

/// Its statements are already predicated.
struct Branch {
  Flag flag = nullptr;
  Statements statements;
};

/// Both branches as one, with each pair of collectives made one call. Unset unless they have the
/// same intrinsics in the same order, outside any loop, branch or callee.
std::optional<Statements> interleave(Branch first, Branch second, const FunctionsWith &collectives,
                                     Locals &locals);

/// An assertion that no warp, or no group, is split between branches whose collectives would then
/// meet, and a warning. Empty if they cannot, or if that depends on their masks.
Statements assertNoMeeting(const Branch &first, const Branch &second, Span place, Locals &locals,
                           std::vector<Note> &notes);

} // namespace opencuda::migrate::opencl
