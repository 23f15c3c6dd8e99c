// Arithmetic on C's complex types, and the functions of complex.h, with the infinities and
// NaNs of the standard's Annex G. Codegen maps the real functions that they call onto the math
// library.

namespace {

#define REAL_FUNCTION(name)                                                                        \
  [[maybe_unused]] float name(float x) { return __builtin_##name##f(x); }                          \
  [[maybe_unused]] double name(double x) { return __builtin_##name(x); }

#define REAL_FUNCTION_OF_TWO(name)                                                                 \
  float name(float x, float y) { return __builtin_##name##f(x, y); }                               \
  double name(double x, double y) { return __builtin_##name(x, y); }

REAL_FUNCTION(asinh)
REAL_FUNCTION(cos)
REAL_FUNCTION(cosh)
REAL_FUNCTION(exp)
REAL_FUNCTION(fabs)
REAL_FUNCTION(log)
REAL_FUNCTION(log1p)
REAL_FUNCTION(sin)
REAL_FUNCTION(sinh)
REAL_FUNCTION(sqrt)
REAL_FUNCTION(tan)
REAL_FUNCTION(tanh)
REAL_FUNCTION_OF_TWO(atan2)
REAL_FUNCTION_OF_TWO(copysign)
REAL_FUNCTION_OF_TWO(hypot)

template <typename T> bool isNan(T x) { return __builtin_isnan(x); }
template <typename T> bool isInf(T x) { return __builtin_isinf(x); }
template <typename T> bool isFinite(T x) { return __builtin_isfinite(x); }

/// A product in which zero wins over an infinity or a NaN, as a part that is exactly zero stays so.
template <typename T> T scaled(T factor, T part) {
  return part == 0 && !isFinite(factor) ? part * (isNan(factor) ? 1 : copysign(T(1), factor))
                                        : factor * part;
}

template <typename T> struct Complex {
  static constexpr bool isSingle = sizeof(T) == sizeof(float);
  static constexpr T infinity = __builtin_inff();
  static constexpr T notANumber = __builtin_nanf("");
  static constexpr T largest = isSingle ? __FLT_MAX__ : __DBL_MAX__;
  static constexpr T epsilon = isSingle ? __FLT_EPSILON__ : __DBL_EPSILON__;
  static constexpr T halfPi = 1.57079632679489661923;
  static constexpr T logOfTwo = 0.69314718055994530942;
  /// Above it exp overflows, though its product with a sine may not.
  static constexpr T largestExponent = isSingle ? 88 : 709;

  T re;
  T im;

  /// One infinite part makes it so, even beside a NaN.
  bool isInfinite() const { return isInf(re) || isInf(im); }
  bool hasFiniteParts() const { return isFinite(re) && isFinite(im); }
  bool hasNan() const { return isNan(re) || isNan(im); }
  bool isLost() const { return isNan(re) && isNan(im); }
  bool exceeds(T limit) const { return fabs(re) > limit || fabs(im) > limit; }

  /// Numbers that point the same way, and can be calculated with.
  Complex direction() const {
    if (isInfinite())
      return {copysign(T(isInf(re)), re), copysign(T(isInf(im)), im)};
    return {isNan(re) ? copysign(T(0), re) : re, isNan(im) ? copysign(T(0), im) : im};
  }

  Complex times(T factor) const { return {re * factor, im * factor}; }
  Complex timesI() const { return {-im, re}; }
  Complex timesMinusI() const { return {im, -re}; }
  Complex conjugate() const { return {re, -im}; }

  Complex plainProduct(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }

  Complex operator*(Complex z) const {
    const Complex product = plainProduct(z);
    if (!product.isLost())
      return product;
    const bool overflows =
        isInf(re * z.re) || isInf(im * z.im) || isInf(re * z.im) || isInf(im * z.re);
    return isInfinite() || z.isInfinite() || overflows
               ? direction().plainProduct(z.direction()).times(infinity)
               : product;
  }

  /// Smith's method, which does not square the divisor and so does not overflow early.
  Complex plainQuotient(Complex z) const {
    const bool isTall = fabs(z.re) < fabs(z.im);
    // Halved, the sums below stay finite.
    const T scale = exceeds(largest / 2) || z.exceeds(largest / 2) ? 0.5 : 1;
    const Complex top = (isTall ? timesMinusI() : *this).times(scale);
    const Complex bottom = (isTall ? z.timesMinusI() : z).times(scale);
    const T ratio = bottom.im / bottom.re;
    const T divisor = bottom.re + bottom.im * ratio;
    return {(top.re + top.im * ratio) / divisor, (top.im - top.re * ratio) / divisor};
  }

  Complex operator/(Complex z) const {
    const Complex quotient = plainQuotient(z);
    if (!quotient.isLost())
      return quotient;
    if (z.re == 0 && z.im == 0)
      return times(copysign(infinity, z.re));
    if (isInfinite() && z.hasFiniteParts())
      return direction().plainProduct(z.conjugate()).times(infinity);
    if (z.isInfinite() && hasFiniteParts())
      return times(0.5).plainProduct(z.direction().conjugate()).times(0);
    return quotient;
  }

  T cabs() const { return hypot(re, im); }
  T carg() const { return atan2(im, re); }
  Complex cproj() const { return isInfinite() ? Complex{infinity, copysign(T(0), im)} : *this; }

  /// Times weight * e^power, for a power that is too large for exp.
  Complex timesHuge(T power, T weight) const {
    const T root = exp(power / 2);
    return {scaled(root, scaled(root, re * weight)), scaled(root, scaled(root, im * weight))};
  }

  Complex cexp() const {
    if (isInf(re) && !isFinite(im))
      return re < 0 ? Complex{0, 0} : Complex{re, notANumber};
    const Complex turn = {cos(im), sin(im)};
    if (re > largestExponent)
      return turn.timesHuge(re, 1);
    return {exp(re) * turn.re, scaled(exp(re), turn.im)};
  }

  T logOfMagnitude() const {
    if (exceeds(largest / 2))
      return log(times(0.5).cabs()) + logOfTwo;
    const T magnitude = cabs();
    if (!(magnitude > T(0.75) && magnitude < T(1.25)))
      return log(magnitude);
    // Near 1, the magnitude has already lost the digits that its logarithm consists of.
    const bool isTall = fabs(re) < fabs(im);
    const T large = fabs(isTall ? im : re);
    const T small = isTall ? re : im;
    return log1p((large - 1) * (large + 1) + small * small) / 2;
  }

  Complex clog() const { return {logOfMagnitude(), carg()}; }

  Complex csinh() const {
    if (!isFinite(im) && (re == 0 || isInf(re)))
      return {re, notANumber};
    if (fabs(re) > largestExponent)
      return Complex{copysign(T(1), re) * cos(im), sin(im)}.timesHuge(fabs(re), 0.5);
    return {sinh(re) * cos(im), scaled(cosh(re), sin(im))};
  }

  Complex ccosh() const {
    if (!isFinite(im) && (re == 0 || isInf(re)))
      return re == 0 ? Complex{notANumber, 0} : Complex{infinity, notANumber};
    if (fabs(re) > largestExponent)
      return Complex{cos(im), copysign(T(1), re) * sin(im)}.timesHuge(fabs(re), 0.5);
    return {cosh(re) * cos(im), scaled(sinh(re), sin(im))};
  }

  Complex ctanh() const {
    if (!isFinite(im))
      return isInf(re) ? Complex{copysign(T(1), re), 0}
                       : Complex{re == 0 ? re : notANumber, notANumber};
    if (fabs(re) > largestExponent / 4)
      return {copysign(T(1), re), 4 * sin(im) * cos(im) * exp(-2 * fabs(re))};
    const T divisor = sinh(re) * sinh(re) + cos(im) * cos(im);
    return {sinh(re) * cosh(re) / divisor, im == 0 ? im : sin(im) * cos(im) / divisor};
  }

  Complex csin() const { return timesI().csinh().timesMinusI(); }
  Complex ccos() const { return timesI().ccosh(); }
  Complex ctan() const { return timesI().ctanh().timesMinusI(); }

  Complex csqrt() const {
    if (isInf(im))
      return {infinity, im};
    const T larger = exceeds(largest / 2) ? sqrt(times(0.5).cabs() + fabs(re) / 2)
                                          : sqrt((cabs() + fabs(re)) / 2);
    const T smaller = larger == 0 ? 0 : fabs(im) / (2 * larger);
    return re < 0 ? Complex{smaller, copysign(larger, im)} : Complex{larger, copysign(smaller, im)};
  }

  Complex cpow(Complex power) const {
    if (re == 0 && im == 0 && (power.re > 0 || (power.re == 0 && power.im == 0)))
      return {T(power.re == 0), 0};
    return (power * clog()).cexp();
  }

  /// Whether the inverse sine and cosine are those of a logarithm of twice the number.
  bool isFar() const { return exceeds(1 / epsilon); }

  // The inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions".
  Complex cacos() const {
    if (isFar())
      return {fabs(carg()), -copysign(logOfMagnitude() + logOfTwo, im)};
    if (re == 0 && isNan(im))
      return {halfPi, im};
    const Complex below = Complex{1 - re, -im}.csqrt();
    const Complex above = Complex{1 + re, im}.csqrt();
    return {2 * atan2(below.re, above.re), asinh(above.re * below.im - above.im * below.re)};
  }

  Complex casin() const {
    if (isFar())
      return {atan2(re, fabs(im)), copysign(logOfMagnitude() + logOfTwo, im)};
    if (re == 0 && isNan(im))
      return *this;
    const Complex below = Complex{1 - re, -im}.csqrt();
    const Complex above = Complex{1 + re, im}.csqrt();
    return {atan2(re, below.re * above.re - below.im * above.im),
            asinh(below.re * above.im - below.im * above.re)};
  }

  Complex catanh() const {
    if (isInfinite())
      return {copysign(T(0), re), isNan(im) ? im : copysign(halfPi, im)};
    if (hasNan())
      return {re == 0 ? re : notANumber, notANumber};
    if (isFar())
      return {copysign((Complex{1, 0} / *this).re, re), copysign(halfPi, im)};
    const T x = fabs(re);
    const T gap = hypot(1 - x, im);
    const T real = gap < epsilon ? (logOfTwo - log(gap)) / 2 : log1p(4 * x / (gap * gap)) / 4;
    return {copysign(real, re), atan2(2 * im, (1 - x) * (1 + x) - im * im) / 2};
  }

  Complex cacosh() const {
    const Complex angle = cacos();
    return {fabs(angle.im), copysign(angle.re, im)};
  }

  Complex casinh() const { return timesI().casin().timesMinusI(); }
  Complex catan() const { return timesI().catanh().timesMinusI(); }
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
  COMPLEX_FUNCTION(T, cacos, suffix)                                                               \
  COMPLEX_FUNCTION(T, cacosh, suffix)                                                              \
  COMPLEX_FUNCTION(T, casin, suffix)                                                               \
  COMPLEX_FUNCTION(T, casinh, suffix)                                                              \
  COMPLEX_FUNCTION(T, catan, suffix)                                                               \
  COMPLEX_FUNCTION(T, catanh, suffix)                                                              \
  COMPLEX_FUNCTION(T, cproj, suffix)                                                               \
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
