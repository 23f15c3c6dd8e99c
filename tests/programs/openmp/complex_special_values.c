// Complex arithmetic and functions treat zeros, infinities and NaNs as the host's library does.
// It does not include complex.h, which has multiplication and division of its own.
#include "on_device.h"

#include <math.h>

typedef double _Complex Complex;

enum { partCount = 11, count = partCount * partCount, functionCount = 16 };

static void applyFunctions(Complex z, Complex results[functionCount]) {
  const Complex values[functionCount] = {
      __builtin_cexp(z),  __builtin_clog(z),   __builtin_csqrt(z),  __builtin_cproj(z),
      __builtin_csin(z),  __builtin_ccos(z),   __builtin_ctan(z),   __builtin_csinh(z),
      __builtin_ccosh(z), __builtin_ctanh(z),  __builtin_casin(z),  __builtin_cacos(z),
      __builtin_catan(z), __builtin_casinh(z), __builtin_cacosh(z), __builtin_catanh(z)};
  for (int i = 0; i < functionCount; ++i)
    results[i] = values[i];
}

/// Beside a NaN, or where the argument has one, the standard leaves most signs open.
static int agree(double got, double wanted, int signMatters) {
  if (!signMatters)
    got = fabs(got), wanted = fabs(wanted);
  if (isnan(wanted))
    return isnan(got);
  return got == wanted || (isfinite(wanted) && fabs(got - wanted) <= 1e-14 * fabs(wanted) + 1e-300);
}

static int hasNan(Complex z) { return isnan(__real__ z) || isnan(__imag__ z); }
static int isInfinite(Complex z) { return isinf(__real__ z) || isinf(__imag__ z); }

static int expect(int holds, int operation, Complex z, Complex got, Complex wanted) {
  if (!holds)
    fprintf(stderr, "operation %d on %g%+gi gives %.17g%+.17gi, not %.17g%+.17gi\n", operation,
            __real__ z, __imag__ z, __real__ got, __imag__ got, __real__ wanted, __imag__ wanted);
  return holds;
}

static void functionsMatchHost(const Complex inputs[count]) {
  Complex onDevice[count][functionCount];
#pragma omp target teams distribute parallel for map(to : inputs[ : count]) map(from : onDevice)
  for (int i = 0; i < count; ++i)
    applyFunctions(inputs[i], onDevice[i]);
  int allAgree = 1;
  for (int i = 0; i < count; ++i) {
    Complex onHost[functionCount];
    applyFunctions(inputs[i], onHost);
    for (int k = 0; k < functionCount; ++k) {
      const Complex got = onDevice[i][k];
      const int signMatters = !hasNan(inputs[i]) && !hasNan(onHost[k]);
      allAgree &= expect(agree(__real__ got, __real__ onHost[k], signMatters) &&
                             agree(__imag__ got, __imag__ onHost[k], signMatters),
                         k, inputs[i], got, onHost[k]);
    }
  }
  CHECK(allAgree);
}

/// Annex G says only which results are infinite and which are zero.
static int isSameKind(Complex got, Complex wanted) {
  if (isInfinite(wanted) || hasNan(wanted))
    return isInfinite(got) == isInfinite(wanted) && (isInfinite(got) || hasNan(got));
  return __builtin_cabs(got - wanted) <= 1e-6 * __builtin_cabs(wanted);
}

static void applyOperators(Complex z, Complex w, Complex results[3]) {
  results[0] = z * w;
  results[1] = z / w;
  results[2] = (float _Complex)z * (float _Complex)w;
}

static void operatorsMatchHost(const Complex inputs[count]) {
  static Complex onDevice[count * count][3];
#pragma omp target teams distribute parallel for map(to : inputs[ : count]) map(from : onDevice)
  for (int i = 0; i < count * count; ++i)
    applyOperators(inputs[i / count], inputs[i % count], onDevice[i]);
  for (int i = 0; i < count * count; ++i) {
    Complex onHost[3];
    applyOperators(inputs[i / count], inputs[i % count], onHost);
    for (int k = 0; k < 3; ++k)
      CHECK(expect(isSameKind(onDevice[i][k], onHost[k]), k, inputs[i / count], onDevice[i][k],
                   onHost[k]));
  }
}

int main(void) {
  requireDevice();
  const double parts[partCount] = {0.0, -0.0, 1,        -0.75,     1e-9, -3,
                                   710, 1e18, INFINITY, -INFINITY, NAN};
  Complex inputs[count];
  for (int i = 0; i < count; ++i)
    inputs[i] = __builtin_complex(parts[i / partCount], parts[i % partCount]);
  functionsMatchHost(inputs);
  operatorsMatchHost(inputs);
}
