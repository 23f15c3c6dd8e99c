// The modifiers that loads, stores and atomics share.
#pragma once

#include "runtime/vgpu/jit/Emitter.h"

namespace opencuda::vgpu::jit {

/// Every access is as strong as one of system scope.
inline void ignoreScope(Emitter &e) { e.ignore({"cta", "cluster", "gpu", "sys"}); }

/// For operations that are always sequentially consistent.
inline void ignoreOrdering(Emitter &e) {
  ignoreScope(e);
  e.ignore({"relaxed", "acquire", "release", "acq_rel"});
}

/// There are no caches to steer. A cache policy is always the last operand.
inline void ignoreCacheHints(Emitter &e) {
  if (e.has("L2::cache_hint"))
    e.operand(e.operandCount() - 1);
  e.ignore({"L1::", "L2::", "ca", "cs", "lu", "wb", "nc"});
}

/// For hints, which have no effect whatever their modifiers and operands.
inline void noEffect(Emitter &e) {
  e.ignore(e.instruction.modifiers);
  for (unsigned i = 0; i < e.operandCount(); ++i)
    e.operand(i);
}

/// Refuses an access that no GPU could make at once.
inline bool checkAccessSize(Emitter &e, ptx::Type type, unsigned count) {
  const bool possible = type != ptx::pred && type.bytes() * count <= maxAccessBytes;
  if (!possible)
    e.refuse("no access has that size");
  return possible;
}

} // namespace opencuda::vgpu::jit
