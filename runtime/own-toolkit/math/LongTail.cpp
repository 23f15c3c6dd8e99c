// Double precision from libclc. The less common single-precision functions round those results:
// libclc's own flush denormals.
#include "runtime/own-toolkit/math/Libclc.h"
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {

// Given a NaN, some of libclc's functions read outside their tables. Others lose the sign of a
// zero.
#define DOUBLE(name, keepsZero)                                                                    \
  MATH(double, name)(double x) {                                                                   \
    return __builtin_isnan(x) || ((keepsZero) && x == 0) ? x : clc::name(x);                       \
  }
#define BOTH(name, keepsZero)                                                                      \
  DOUBLE(name, keepsZero) MATH(float, name##f)(float x) { return __nv_##name(x); }

DOUBLE(erf, true)
DOUBLE(exp, false)
DOUBLE(exp10, false)
DOUBLE(exp2, false)
DOUBLE(log, false)
DOUBLE(log10, false)
DOUBLE(log2, false)
DOUBLE(tanh, true)
BOTH(acos, false)
BOTH(acosh, false)
BOTH(asin, true)
BOTH(asinh, true)
BOTH(atan, true)
BOTH(atanh, true)
BOTH(cbrt, true)
BOTH(cosh, false)
BOTH(erfc, false)
BOTH(expm1, true)
BOTH(lgamma, false)
BOTH(log1p, true)
BOTH(sinh, true)

MATH(double, atan2)(double y, double x) {
  return __builtin_isunordered(x, y) ? x + y : clc::atan2(y, x);
}
MATH(float, atan2f)(float y, float x) { return __nv_atan2(y, x); }

// Any larger exponent gives the same power, and libclc's intermediate results would overflow.
MATH(double, pow)(double x, double y) {
  return clc::pow(x, abs(y) > 0x1p80 ? copysign(infinity, y) : y);
}

} // namespace opencuda::math
