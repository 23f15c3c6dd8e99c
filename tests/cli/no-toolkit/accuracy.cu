// Each math function against the host's long double, within the error that CUDA documents: the
// distance, in representable numbers, from the correctly rounded result. Prints the largest seen.
// An argument sets the number of inputs.
#include "mirror.h"

#include <algorithm>
#include <limits>
#include <random>
#include <string>
#include <vector>

using Long = long double;

namespace reference {

constexpr Long pi = 3.14159265358979323846264338327950288L;

Long sinpi(Long x) {
  const Long whole = rintl(x);
  if (x == whole && std::isfinite(x))
    return copysignl(0, x);
  return sinl(pi * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

Long cospi(Long x) { return 0 + sinpi(0.5L - fabsl(remainderl(x, 2))); }

Long erfcx(Long x) {
  const Long w = 0.5L / x / x;
  if (x > 100)
    return (1 - w * (1 - 3 * w * (1 - 5 * w * (1 - 7 * w)))) / x / sqrtl(pi);
  return x < -100 ? INFINITY : expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
}

/// Where a rising function of a positive number reaches y, by geometric bisection.
template <typename Rising> Long solve(Rising function, Long y) {
  Long low = ldexpl(1, -1100), high = 64;
  for (int step = 0; step < 80; ++step) {
    const Long middle = sqrtl(low * high);
    (function(middle) < y ? low : high) = middle;
  }
  return low;
}

Long erfcinv(Long y);

Long erfinv(Long y) {
  if (y == 0)
    return y;
  return copysignl(fabsl(y) <= 0.5L ? solve(erfl, fabsl(y)) : erfcinv(1 - fabsl(y)), y);
}

Long erfcinv(Long y) {
  if (!(y > 0))
    return y == 0 ? INFINITY : NAN;
  return y >= 0.5L ? erfinv(1 - y) : solve([](Long x) { return -erfcl(x); }, -y);
}

} // namespace reference

int count = 4096;
bool failed = false;

/// Every pair of edge values, then in turn: any bits, uniform in the range, and any magnitude in
/// it.
template <typename T> void fill(Mirror<T> &x, Mirror<T> &y, double range, double secondRange) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges;
  for (T edge : {T(0), T(0.5), T(1), T(2), T(3), T(2.5), std::nextafter(T(1), T(0)),
                 std::nextafter(T(1), T(2)), T(reference::pi), T(reference::pi / 2),
                 T(1 / Limits::epsilon() + 1), Limits::denorm_min(), Limits::min() / 3,
                 Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()})
    edges.insert(edges.end(), {edge, -edge});

  std::mt19937_64 random(1);
  const auto draw = [&](int kind, double limit) {
    const uint64_t bits = random();
    const double uniform = static_cast<int64_t>(bits) * 0x1p-63 * limit;
    T any;
    memcpy(&any, &bits, sizeof any);
    return kind == 0 ? any : T(kind == 1 ? uniform : ldexp(uniform, -int(random() % 16)));
  };
  for (size_t i = 0; i < size_t(count); ++i) {
    const bool isEdge = i < edges.size() * edges.size();
    x[i] = isEdge ? edges[i % edges.size()] : draw(i % 3, range);
    y[i] = isEdge ? edges[i / edges.size()] : draw(i % 3, secondRange);
  }
}

/// A result that should be a zero, an infinity or NaN must be of that kind and sign.
template <typename T> double distance(T actual, T expected) {
  if (std::isnan(actual) || std::isnan(expected))
    return std::isnan(actual) && std::isnan(expected) ? 0 : INFINITY;
  if (std::signbit(actual) != std::signbit(expected))
    return INFINITY;
  using Bits = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
  return std::abs(__builtin_bit_cast(Bits, actual) - __builtin_bit_cast(Bits, expected));
}

template <typename T, typename Function>
__global__ void apply(T *x, const T *y, T *out, Function function) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = function(x[i], y[i]);
}

template <typename T, typename Function>
void measure(const char *name, int bound, double range, double secondRange, Function function,
             Long (*exact)(Long, Long)) {
  Mirror<T> x(count), y(count), out(count);
  fill(x, y, range, secondRange);
  apply<<<count / 128, 128>>>(x.upload(), y.upload(), out.device(), function);
  out.download();
  double worst = 0;
  int at = 0;
  for (int i = 0; i < count; ++i)
    if (const double error = distance(out[i], T(exact(x[i], y[i]))); error > worst)
      worst = error, at = i;
  printf("%s %s: %g of %d\n", sizeof(T) == 4 ? "float" : "double", name, worst, bound);
  if (worst > bound) {
    printf("  FAILED at %a, %a: %a, not %La\n", x[at], y[at], out[at], exact(x[at], y[at]));
    failed = true;
  }
}

template <typename T> __device__ T cosineOfSincos(T x) {
  T sine, cosine;
  sincos(x, &sine, &cosine);
  return cosine;
}

template <typename T> __host__ __device__ T frexpParts(T x, bool wantsExponent) {
  int exponent = 0;
  const T fraction = frexp(x, &exponent);
  return wantsExponent && isfinite(x) ? exponent : fraction;
}

template <typename T> __host__ __device__ int remquoQuotient(T x, T y) {
  int quotient = 0;
  const T rest = remquo(x, y, &quotient);
  return isnan(rest) ? 0 : quotient % 8;
}

template <typename T> __host__ __device__ int asExponent(T y) {
  return y > -5000 && y < 5000 ? y : 0;
}

#define MEASURE(T, bound, range, secondRange, call, exact)                                         \
  measure<T>(                                                                                      \
      #call, bound, range, secondRange, [] __device__(T x, T y) -> T { return call; },             \
      [](Long x, Long y) -> Long { return exact; })
/// The bounds and the ranges of x are for float, then for double.
#define BOTH(name, floatBound, doubleBound, floatRange, doubleRange, exact)                        \
  MEASURE(float, floatBound, floatRange, 1, name##f(x), exact);                                    \
  MEASURE(double, doubleBound, doubleRange, 1, name(x), exact)
#define STANDARD(name, ...) BOTH(name, __VA_ARGS__, name##l(x))
#define OF_TWO(name, floatBound, doubleBound, exact)                                               \
  MEASURE(float, floatBound, 100, 100, name##f(x, y), exact);                                      \
  MEASURE(double, doubleBound, 100, 100, name(x, y), exact)

void exponentials() {
  STANDARD(exp, 2, 1, 110, 750);
  STANDARD(exp2, 2, 1, 155, 1080);
  STANDARD(exp10, 2, 1, 47, 330);
  STANDARD(expm1, 1, 1, 90, 720);
  STANDARD(log, 1, 1, 3, 3);
  STANDARD(log2, 1, 1, 3, 3);
  STANDARD(log10, 2, 1, 3, 3);
  STANDARD(log1p, 1, 1, 3, 3);
  STANDARD(sinh, 3, 2, 90, 720);
  STANDARD(cosh, 2, 1, 90, 720);
  STANDARD(tanh, 2, 1, 4, 4);
  STANDARD(asinh, 3, 3, 10, 10);
  STANDARD(acosh, 4, 3, 10, 10);
  STANDARD(atanh, 3, 2, 1, 1);
  MEASURE(float, 4, 2, 300, powf(x, y), powl(x, y));
  MEASURE(double, 2, 2, 2000, pow(x, y), powl(x, y));
  MEASURE(float, 4, 100, 25, powf(x, rintf(y)), powl(x, rintl(y)));
}

void trigonometry() {
  STANDARD(sin, 2, 2, 1e5, 1e5);
  STANDARD(cos, 2, 2, 1e5, 1e5);
  STANDARD(tan, 4, 2, 1e5, 1e5);
  STANDARD(asin, 2, 2, 1, 1);
  STANDARD(acos, 2, 2, 1, 1);
  STANDARD(atan, 2, 2, 10, 10);
  OF_TWO(atan2, 3, 2, atan2l(x, y));
  BOTH(sinpi, 1, 2, 100, 100, reference::sinpi(x));
  BOTH(cospi, 1, 2, 100, 100, reference::cospi(x));
  MEASURE(float, 2, 100, 1, cosineOfSincos(x), cosl(x));
  MEASURE(double, 2, 100, 1, cosineOfSincos(x), cosl(x));
}

void roots() {
  STANDARD(cbrt, 1, 1, 100, 100);
  BOTH(rcbrt, 1, 1, 100, 100, 1 / cbrtl(x));
  BOTH(rsqrt, 2, 1, 100, 100, 1 / sqrtl(x));
  MEASURE(float, 0, 100, 1, sqrtf(x), sqrtl(x));
  MEASURE(double, 0, 100, 1, sqrt(x), sqrt(double(x)));
  MEASURE(float, 0, 100, 1, __frsqrt_rn(x), 1 / sqrtl(x));
  OF_TWO(hypot, 3, 2, hypotl(x, y));
  OF_TWO(rhypot, 2, 1, 1 / hypotl(x, y));
  MEASURE(double, 2, 10, 10, norm3d(x, y, y), hypotl(hypotl(x, y), y));
  MEASURE(double, 1, 10, 10, rnorm4d(x, y, x, y), 1 / hypotl(x, y) / sqrtl(2));
}

void special() {
  STANDARD(erf, 2, 2, 5, 7);
  STANDARD(erfc, 4, 5, 11, 28);
  STANDARD(tgamma, 5, 10, 45, 190);
  // CUDA gives no bound near the zeros that lgamma has for negative arguments.
  MEASURE(float, 6, 30, 1, lgammaf(fabsf(x)), lgammal(fabsl(x)));
  MEASURE(double, 4, 30, 1, lgamma(fabs(x)), lgammal(fabsl(x)));
  BOTH(erfcx, 4, 4, 30, 30, reference::erfcx(x));
  BOTH(erfinv, 2, 5, 1, 1, reference::erfinv(x));
  BOTH(erfcinv, 4, 6, 2, 2, reference::erfcinv(x));
  BOTH(normcdf, 5, 5, 15, 39, erfcl(-x / sqrtl(2)) / 2);
  BOTH(normcdfinv, 5, 8, 1, 1, x == 0.5L ? 0 : -sqrtl(2) * reference::erfcinv(2 * x));
}

template <typename T> void exactFunctions() {
  MEASURE(T, 0, 100, 1, round(x), roundl(x));
  MEASURE(T, 0, 100, 1, rint(x), rintl(x));
  MEASURE(T, 0, 100, 1, logb(x), logbl(x));
  MEASURE(T, 0, 100, 10, fmod(x, y), fmodl(x, y));
  MEASURE(T, 0, 100, 10, remainder(x, y), remainderl(x, y));
  MEASURE(T, 0, 100, 10, remquoQuotient(x, y), remquoQuotient(T(x), T(y)));
  MEASURE(T, 0, 100, 100, fdim(x, y), std::fdim(T(x), T(y)));
  MEASURE(T, 0, 100, 100, nextafter(x, y), std::nextafter(T(x), T(y)));
  MEASURE(T, 0, 100, 1, modf(x, &y), modfl(x, &y));
  MEASURE(T, 0, 100, 1, frexpParts(x, false), frexpParts(T(x), false));
  MEASURE(T, 0, 100, 1, frexpParts(x, true), frexpParts(T(x), true));
  MEASURE(T, 0, 100, sizeof(T) == 4 ? 160 : 1100, ldexp(x, asExponent(y)),
          ldexpl(x, asExponent(T(y))));
}

int main(int argc, char **argv) {
  if (argc > 1)
    count = std::max(count, std::stoi(argv[1]) / 128 * 128);
  exponentials();
  trigonometry();
  roots();
  special();
  exactFunctions<float>();
  exactFunctions<double>();
  return failed;
}
