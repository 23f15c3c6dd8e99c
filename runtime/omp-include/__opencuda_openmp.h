// What OpenMP's device pass reads before a C or C++ source. It must read no header of the C or C++
// library: the host pass does not, and the source may yet set macros that configure them.
#pragma once

#define __OPENCUDA_BEFORE_SOURCE__
#include <__clang_openmp_device_functions.h>
#undef __OPENCUDA_BEFORE_SOURCE__
