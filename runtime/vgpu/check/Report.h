// Prints findings, and makes them count in the exit status. Thread-safe.
#pragma once

#include "offload/abi/Finding.h"

#include <cstdint>

namespace opencuda::vgpu::check {

/// Unless its kind is off, or the same has been said of its place.
void report(const Finding &finding);

/// Whichever kinds are on, for what ends a launch that would otherwise hang.
void reportDeadlock(const Finding &finding);

/// Calls `last` when the process exits with status 0, after every destructor. Then sums up.
void concludeAtExit(void (*last)());

std::string demangled(std::string_view name);
std::string hexadecimal(std::uint64_t number);

} // namespace opencuda::vgpu::check
