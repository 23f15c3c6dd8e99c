// The functions that CUDA adds to the host's math library. They work in long double, so that
// rounding the result is nearly the only error.
#pragma once

namespace __opencuda {

static const long double pi = 3.14159265358979323846264338327950288L;
static const long double halfRootPi = 0.88622692545275801364908374167057259L;
static const long double rootTwo = 1.41421356237309504880168872420969808L;

/// Newton's method for erf(x) = y, with |y| up to 1/2.
inline long double invertErf(long double y) {
  long double x = y * halfRootPi;
  for (int step = 0; step < 5 && y != 0; ++step)
    x += (y - ::erfl(x)) * ::expl(x * x) * halfRootPi;
  return x;
}

/// In the tails, Newton's method for log(erfc(x)) = log(y).
inline long double invertErfc(long double y) {
  if (y > 1.5L)
    return -invertErfc(2 - y);
  if (y >= 0.5L)
    return invertErf(1 - y);
  long double x = ::sqrtl(-::logl(y));
  for (int step = 0; step < 7 && y > 0; ++step) {
    const long double reached = ::erfcl(x);
    x += ::logl(reached / y) * reached * ::expl(x * x) * halfRootPi;
  }
  return x;
}

} // namespace __opencuda

#define __OPENCUDA_FLOAT_OVERLOAD(name)                                                            \
  static inline float name(float x) { return name##f(x); }
#define __OPENCUDA_FLOAT_VERSIONS(name)                                                            \
  extern "C" inline float name##f(float x) { return name((double)x); }                             \
  __OPENCUDA_FLOAT_OVERLOAD(name)

// Newer C libraries have some of them.
#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 41
extern "C" inline double sinpi(double x) {
  const double turn = ::remainder(x, 2.0);
  const double nearest = turn > 0.5 ? 1 - turn : turn < -0.5 ? -1 - turn : turn;
  return nearest == 0 ? ::copysign(0.0, x) : ::sinl(__opencuda::pi * nearest);
}
extern "C" inline double cospi(double x) {
  return ::sinl(__opencuda::pi * (0.5L - ::fabs(::remainder(x, 2.0))));
}
__OPENCUDA_FLOAT_VERSIONS(sinpi)
__OPENCUDA_FLOAT_VERSIONS(cospi)
#else
__OPENCUDA_FLOAT_OVERLOAD(sinpi)
__OPENCUDA_FLOAT_OVERLOAD(cospi)
#endif

#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 42
extern "C" inline double rsqrt(double x) { return 1 / ::sqrt(x); }
__OPENCUDA_FLOAT_VERSIONS(rsqrt)
#else
__OPENCUDA_FLOAT_OVERLOAD(rsqrt)
#endif

extern "C" {

inline double rcbrt(double x) { return 1 / ::cbrtl(x); }
inline double normcdf(double x) { return ::erfcl(-x / __opencuda::rootTwo) / 2; }
inline double erfcinv(double y) { return __opencuda::invertErfc(y); }
inline double normcdfinv(double p) { return -__opencuda::rootTwo * __opencuda::invertErfc(2 * p); }

inline double erfinv(double y) {
  return ::fabs(y) <= 0.5 ? __opencuda::invertErf(y)
                          : ::copysignl(__opencuda::invertErfc(1 - ::fabs(y)), y);
}

inline double erfcx(double x) {
  const long double square = (long double)x * x;
  if (!(x > 20))
    return ::expl(square) * ::erfcl(x);
  // The asymptotic series: 1 - 1/(2x^2) + 1*3/(2x^2)^2 - ...
  long double sum = 1;
  for (int odd = 21; odd > 0; odd -= 2)
    sum = 1 - sum * odd / (2 * square);
  return sum / (2 * __opencuda::halfRootPi * x);
}

inline void sincospi(double x, double *sine, double *cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float *sine, float *cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
}

__OPENCUDA_FLOAT_VERSIONS(erfcinv)
__OPENCUDA_FLOAT_VERSIONS(erfcx)
__OPENCUDA_FLOAT_VERSIONS(erfinv)
__OPENCUDA_FLOAT_VERSIONS(normcdf)
__OPENCUDA_FLOAT_VERSIONS(normcdfinv)
__OPENCUDA_FLOAT_VERSIONS(rcbrt)
__OPENCUDA_FLOAT_OVERLOAD(exp10)
__OPENCUDA_FLOAT_OVERLOAD(j0)
__OPENCUDA_FLOAT_OVERLOAD(j1)
__OPENCUDA_FLOAT_OVERLOAD(y0)
__OPENCUDA_FLOAT_OVERLOAD(y1)
static inline float jn(int order, float x) { return jnf(order, x); }
static inline float yn(int order, float x) { return ynf(order, x); }
static inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
static inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
