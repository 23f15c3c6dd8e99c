// math.h, complex.h, string.h and the heap give on the device what they give on the host.
#include "on_device.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { count = 22 };

static void computeMath(double x, double _Complex z, double _Complex results[count]) {
  int exponent;
  double whole;
  double _Complex values[count] = {
      sin(x),
      powf(x, 1.5f),
      fmod(1e15 * x, 3),
      __builtin_log(x),
      __builtin_atan2f(x, 2),
      __builtin_frexp(x, &exponent),
      __builtin_modf(x, &whole),
      lround(x),
      z * z / (z + 3 * I),
      cabs(z),
      carg(z),
      cexp(z),
      clog(z),
      csqrt(z),
      cpow(z, z),
      csin(z),
      ccos(z),
      ctan(z),
      ctanh(z),
      csqrtf(-z),
  };
  values[count - 2] = exponent;
  values[count - 1] = whole;
  memcpy(results, values, sizeof values);
}

static void mathMatchesHost(double x, double _Complex z) {
  double _Complex onHost[count], onDevice[count];
  computeMath(x, z, onHost);
#pragma omp target map(from : onDevice)
  computeMath(x, z, onDevice);
  for (int i = 0; i < count; ++i)
    CHECK_NEAR(cabs(onDevice[i] - onHost[i]), 0, 1e-6 * cabs(onHost[i]));
}

/// CUDA documents an error of at most 4 units in the last place.
static void powerKeepsItsAccuracy(float base, float exponent) {
  float result;
#pragma omp target map(from : result)
  result = powf(base, exponent);
  double exact = pow((double)base, (double)exponent);
  CHECK_NEAR(result, exact, 4 * (nextafterf(result, INFINITY) - result));
}

static void zeroStaysZero(double zero, long exponent) {
  double scaled;
#pragma omp target map(from : scaled)
  scaled = scalbln(zero, exponent) + scalblnf(zero, exponent);
  CHECK(scaled == 0);
}

static void computeStrings(const char *word, long results[9]) {
  char *text = calloc(40, 1);
  strncat(strcat(strcpy(text, word), ", "), word, 3);
  memmove(text + 1, text, strlen(text) + 1);
  results[0] = strlen(text);
  results[1] = strchr(text, 'l') - text;
  results[2] = strrchr(text, 'f') - text;
  results[3] = strstr(text, ", o") - text;
  results[4] = strcmp(text, word) > 0;
  results[5] = strncmp(text + 1, word, 7) == 0;
  results[6] = memcmp(word, text, 3) < 0;
  results[7] = strspn(text, "fo");
  results[8] = strcspn(text, " ");
  free(text);
}

static void stringsMatchHost(void) {
  char word[] = "offload";
  long onHost[9], onDevice[9];
  computeStrings(word, onHost);
#pragma omp target map(from : onDevice)
  computeStrings(word, onDevice);
  for (int i = 0; i < 9; ++i)
    CHECK_EQ(onDevice[i], onHost[i]);
}

int main(void) {
  requireDevice();
  mathMatchesHost(2.75, -0.5 + 1.25 * I);
  powerKeepsItsAccuracy(1.47350287f, -96.9997940f);
  zeroStaysZero(0, 1L << 40);
  stringsMatchHost();
}
