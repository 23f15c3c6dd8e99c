// The modifiers that loads, stores and atomics share.
#pragma once

#include "runtime/vgpu/jit/Emitter.h"

namespace opencuda::vgpu::jit {

/// Every access is as strong as one of system scope.
inline void ignoreScope(Emitter &e) { e.ignore({"cta", "cluster", "gpu", "sys"}); }

/// There are no caches to steer. A cache policy is always the last operand.
inline void ignoreCacheHints(Emitter &e) {
  if (e.has("L2::cache_hint"))
    e.operand(e.operandCount() - 1);
  e.ignore({"L1::", "L2::", "ca", "cs", "lu", "wb", "nc"});
}

/// Refuses an access that no GPU could make at once.
inline bool checkAccessSize(Emitter &e, ptx::Type type, unsigned count) {
  const bool possible = type != ptx::pred && type.bytes() * count <= maxAccessBytes;
  if (!possible)
    e.refuse("no access has that size");
  return possible;
}

} // namespace opencuda::vgpu::jit
