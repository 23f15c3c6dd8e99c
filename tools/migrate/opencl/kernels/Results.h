// Keeps functions such as `const T &larger(const T &, const T &)` from mixing address spaces.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

/// A function that chooses among addresses of numbers returns the number instead, if its callers
/// do nothing but read it.
void returnChoicesByValue(std::deque<device::Function> &functions);

} // namespace opencuda::migrate::opencl
