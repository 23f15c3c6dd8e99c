// How the front end tells the OpenMP runtime that a region's pointer may be the end of a range.
#pragma once

#include <cstdint>

namespace opencuda::device {

/// In the map type of a kernel's parameter. libomptarget has no use for this bit.
inline constexpr std::int64_t mayBeEndFlag = std::int64_t{1} << 32;

} // namespace opencuda::device
