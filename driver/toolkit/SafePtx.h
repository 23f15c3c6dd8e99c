// Which PTX version code can claim when there is no assembler to ask. Too low a version fails on
// the user's GPU, and too high a one shuts out older drivers.
#pragma once

#include "targets/Arch.h"
#include "targets/Version.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace opencuda {

/// What r525 compiles, the oldest driver that our runtimes work with.
inline constexpr targets::PtxVersion baselinePtx{8, 0};

/// The version to generate code for. LLVM then keeps to that version's instructions.
targets::PtxVersion baselinePtxFor(targets::Arch arch);

/// The version needed by what LLVM does not judge, inline assembly and the size of kernel
/// parameters: at least the baseline, and none if some instruction's age is unknown.
std::optional<targets::PtxVersion> ptxNeededBy(llvm::StringRef ptx);

} // namespace opencuda
