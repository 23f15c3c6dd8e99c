// Arithmetic on C's complex types, and the functions of complex.h, for finite arguments.
// Codegen maps the real functions that they call onto the math library.

namespace {

#define REAL_FUNCTION(name)                                                                        \
  [[maybe_unused]] float name(float x) { return __builtin_##name##f(x); }                          \
  [[maybe_unused]] double name(double x) { return __builtin_##name(x); }

#define REAL_FUNCTION_OF_TWO(name)                                                                 \
  float name(float x, float y) { return __builtin_##name##f(x, y); }                               \
  double name(double x, double y) { return __builtin_##name(x, y); }

REAL_FUNCTION(cos)
REAL_FUNCTION(cosh)
REAL_FUNCTION(exp)
REAL_FUNCTION(fabs)
REAL_FUNCTION(log)
REAL_FUNCTION(sin)
REAL_FUNCTION(sinh)
REAL_FUNCTION(sqrt)
REAL_FUNCTION(tan)
REAL_FUNCTION(tanh)
REAL_FUNCTION_OF_TWO(atan2)
REAL_FUNCTION_OF_TWO(copysign)
REAL_FUNCTION_OF_TWO(hypot)

template <typename T> struct Complex {
  T re;
  T im;

  Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }

  /// Smith's method, which does not square the divisor and so does not overflow early.
  Complex operator/(Complex z) const {
    if (z.im == 0)
      return {re / z.re, im / z.re};
    if (fabs(z.re) < fabs(z.im))
      return timesMinusI().divideByWide(z.timesMinusI());
    return divideByWide(z);
  }

  Complex divideByWide(Complex z) const {
    T ratio = z.im / z.re;
    T scale = z.re + z.im * ratio;
    return {(re + im * ratio) / scale, (im - re * ratio) / scale};
  }

  Complex timesI() const { return {-im, re}; }
  Complex timesMinusI() const { return {im, -re}; }

  T cabs() const { return hypot(re, im); }
  T carg() const { return atan2(im, re); }
  Complex cexp() const { return {exp(re) * cos(im), exp(re) * sin(im)}; }
  Complex clog() const { return {log(cabs()), carg()}; }
  Complex csinh() const { return {sinh(re) * cos(im), cosh(re) * sin(im)}; }
  Complex ccosh() const { return {cosh(re) * cos(im), sinh(re) * sin(im)}; }
  Complex ctanh() const { return Complex{tanh(re), tan(im)} / Complex{1, tanh(re) * tan(im)}; }
  Complex csin() const { return timesI().csinh().timesMinusI(); }
  Complex ccos() const { return timesI().ccosh(); }
  Complex ctan() const { return timesI().ctanh().timesMinusI(); }

  Complex csqrt() const {
    T larger = sqrt(cabs() / 2 + fabs(re) / 2);
    T smaller = larger == 0 ? 0 : fabs(im) / (2 * larger);
    return re < 0 ? Complex{smaller, copysign(larger, im)} : Complex{larger, copysign(smaller, im)};
  }

  Complex cpow(Complex power) const {
    if (re == 0 && im == 0)
      return {T(power.re == 0 && power.im == 0), 0};
    return (power * clog()).cexp();
  }
};

Complex<float> parts(_Complex float z) { return {__real__ z, __imag__ z}; }
Complex<double> parts(_Complex double z) { return {__real__ z, __imag__ z}; }
_Complex float whole(Complex<float> z) { return {z.re, z.im}; }
_Complex double whole(Complex<double> z) { return {z.re, z.im}; }

} // namespace

#define COMPLEX_FUNCTION(T, name, suffix)                                                          \
  _Complex T name##suffix(_Complex T z) { return whole(parts(z).name()); }

#define COMPLEX_FUNCTIONS(T, suffix, mode)                                                         \
  _Complex T __mul##mode##3(T a, T b, T c, T d) {                                                  \
    return whole(Complex<T>{a, b} * Complex<T>{c, d});                                             \
  }                                                                                                \
  _Complex T __div##mode##3(T a, T b, T c, T d) {                                                  \
    return whole(Complex<T>{a, b} / Complex<T>{c, d});                                             \
  }                                                                                                \
  _Complex T cpow##suffix(_Complex T z, _Complex T power) {                                        \
    return whole(parts(z).cpow(parts(power)));                                                     \
  }                                                                                                \
  T cabs##suffix(_Complex T z) { return parts(z).cabs(); }                                         \
  T carg##suffix(_Complex T z) { return parts(z).carg(); }                                         \
  COMPLEX_FUNCTION(T, ccos, suffix)                                                                \
  COMPLEX_FUNCTION(T, ccosh, suffix)                                                               \
  COMPLEX_FUNCTION(T, cexp, suffix)                                                                \
  COMPLEX_FUNCTION(T, clog, suffix)                                                                \
  COMPLEX_FUNCTION(T, csin, suffix)                                                                \
  COMPLEX_FUNCTION(T, csinh, suffix)                                                               \
  COMPLEX_FUNCTION(T, csqrt, suffix)                                                               \
  COMPLEX_FUNCTION(T, ctan, suffix)                                                                \
  COMPLEX_FUNCTION(T, ctanh, suffix)

extern "C" {
COMPLEX_FUNCTIONS(float, f, sc)
COMPLEX_FUNCTIONS(double, , dc)
}
