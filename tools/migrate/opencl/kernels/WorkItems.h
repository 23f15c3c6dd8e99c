// threadIdx and its kin have 32 bits, and OpenCL's work-item functions 64. These tell where the
// difference cannot show, so that no cast is needed.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

/// "get_local_id(0)" for threadIdx.x, "get_global_id(0)" for the sum that means it; else empty.
std::string workItemCall(const device::Expression &expression);

unsigned countWorkItemCalls(const device::Expression &expression);

/// Whether the low 32 bits of an operation depend on those of its operands alone.
bool keepsLowBits(const device::Expression &operation);

/// Whether an unsigned int has the same value when it is computed in 64 bits.
bool neverWraps(const device::Expression &expression);

/// Whether an unsigned int is a sum of products of small or signed numbers, so that it wraps only
/// where it is no valid index.
bool isPlainIndex(const device::Expression &expression);

} // namespace opencuda::migrate::opencl
