// Moving between PTX's floating-point formats and the two that the host computes in.
#pragma once

#include "runtime/vgpu/jit/Emitter.h"
#include "runtime/vgpu/jit/host/FloatMath.h"

namespace opencuda::vgpu::jit {

/// From `.rn`, `.rz`, `.rm` or `.rp`; the first where there is none.
Rounding roundingOf(Emitter &e);

/// One element of `type` as a float or, for f64, as a double. Always exact.
Value *widenFloat(Emitter &e, Value *element, ptx::Type type);

/// A float or a double as one element of `type`.
Value *narrowFloat(Emitter &e, Value *value, ptx::Type type,
                   Rounding rounding = Rounding::NearestEven, bool finite = false);

/// An element of `type`, with a subnormal replaced by the zero of its sign.
Value *flushSubnormal(Emitter &e, Value *element, ptx::Type type);

/// Applies `.sat` or `.relu` to a float or a double.
Value *clampResult(Emitter &e, Value *value);

inline Value *floatConstant(Value *like, double value) {
  return llvm::ConstantFP::get(like->getType(), value);
}

inline Value *isNaN(Emitter &e, Value *value) { return e.ir.CreateFCmpUNO(value, value); }

} // namespace opencuda::vgpu::jit
