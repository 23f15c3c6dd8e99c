// Functions that CUDA gives the host too, and that C and C++ lack.
#ifndef OCL_MATH_H
#define OCL_MATH_H

#include <math.h>

/// A NaN gives way to the other number.
#define OCL_CHOICE(name, comparison, Result, Left, Right)                                          \
  inline Result name(Left left, Right right) {                                                     \
    const Result a = left, b = right;                                                              \
    return b comparison a || a != a ? b : a;                                                       \
  }

#define OCL_MIN_MAX(Result, Left, Right)                                                           \
  OCL_CHOICE(min, <, Result, Left, Right)                                                          \
  OCL_CHOICE(max, >, Result, Left, Right)

/// For two types, of which the first is that of a mixed result.
#define OCL_MIN_MAX_OF(Wide, Narrow)                                                               \
  OCL_MIN_MAX(Wide, Wide, Wide)                                                                    \
  OCL_MIN_MAX(Wide, Wide, Narrow)                                                                  \
  OCL_MIN_MAX(Wide, Narrow, Wide)                                                                  \
  OCL_MIN_MAX(Narrow, Narrow, Narrow)

OCL_MIN_MAX_OF(unsigned, int)
OCL_MIN_MAX_OF(unsigned long, long)
OCL_MIN_MAX_OF(unsigned long long, long long)
OCL_MIN_MAX_OF(double, float)

#undef OCL_MIN_MAX_OF
#undef OCL_MIN_MAX
#undef OCL_CHOICE

namespace ocl {

template <class Real> Real rsqrt(Real x) { return Real(1 / ::sqrt(double(x))); }
template <class Real> Real rcbrt(Real x) { return Real(1 / ::cbrt(double(x))); }
template <class Real> Real sinpi(Real x) { return Real(::sinl(M_PIl * ::remainderl(x, 2))); }
template <class Real> Real cospi(Real x) { return Real(::cosl(M_PIl * ::remainderl(x, 2))); }
template <class Real> Real normcdf(Real x) { return Real(::erfc(-x * M_SQRT1_2) / 2); }

} // namespace ocl

#endif
