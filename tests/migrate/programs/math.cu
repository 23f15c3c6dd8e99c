// Tabulates the math library and the fast intrinsics, and compares them with the C library.
#include <math.h>
#include <stdio.h>

enum Formula { WAVE, DECAY, ROOTS, ANGLE, ROUNDING, GAUSS, FAST, PRECISE, BITS, FORMULAS };
static const char *const names[FORMULAS] = {"wave",  "decay", "roots",   "angle", "rounding",
                                            "gauss", "fast",  "precise", "bits"};
#define POINTS 64

__device__ float evaluate(Formula formula, float x, unsigned k) {
  switch (formula) {
  case WAVE: {
    float s, c;
    sincosf(x, &s, &c);
    return s * c + tanhf(x) + cospif(x);
  }
  case DECAY:
    return expf(-x) * powf(x, 1.5f) + log1pf(x) + exp2f(x) - log10f(x);
  case ROOTS:
    return sqrtf(x) + rsqrtf(x) + cbrtf(x) + hypotf(x, 2.0f);
  case ANGLE:
    return atan2f(x, 1.0f - x) + asinf(fminf(x, 0.9f)) + fabsf(1.0f - x);
  case ROUNDING:
    return floorf(x) + ceilf(3 * x) + rintf(5 * x) + fmodf(x, 0.75f) + __float2int_rn(7 * x);
  case GAUSS:
    return fmaf(0.5f, erff(x * (float)M_SQRT1_2), 0.5f);
  case FAST:
    return __sinf(x) + __cosf(x) + __fdividef(__expf(x), 1 + x) + __logf(x) + __saturatef(x - 1);
  case PRECISE: {
    double d = x;
    return (float)(sin(d) * exp(d) + log(d) / sqrt(d) + pow(d, 3.0));
  }
  default:
    return __popc(k) + __clz(k) + (__brev(k) >> 28) + __umulhi(k, 1000) + __mul24(k & 255, 3) +
           min(k, 7u) + abs(3 - (int)(k & 7));
  }
}

__global__ void tabulate(float *table) {
  float x = (threadIdx.x + 1) / 32.0f;
  unsigned k = (threadIdx.x + 1) * 2654435761u;
  table[blockIdx.x * POINTS + threadIdx.x] = evaluate((Formula)blockIdx.x, x, k);
}

static double reference(int formula, double x, unsigned k) {
  unsigned reversed = (k & 1) << 3 | (k & 2) << 1 | (k & 4) >> 1 | (k & 8) >> 3;
  unsigned bits = __builtin_popcount(k) + __builtin_clz(k) + reversed + (k * 1000ull >> 32) +
                  (k & 255) * 3 + (k < 7 ? k : 7) + abs(3 - (int)(k & 7));
  const double values[FORMULAS] = {sin(x) * cos(x) + tanh(x) + cos(M_PI * x),
                                   exp(-x) * pow(x, 1.5) + log1p(x) + exp2(x) - log10(x),
                                   sqrt(x) + 1 / sqrt(x) + cbrt(x) + hypot(x, 2.0),
                                   atan2(x, 1 - x) + asin(fmin(x, 0.9)) + fabs(1 - x),
                                   floor(x) + ceil(3 * x) + rint(5 * x) + fmod(x, 0.75) +
                                       rint(7 * x),
                                   0.5 * erf(x * M_SQRT1_2) + 0.5,
                                   sin(x) + cos(x) + exp(x) / (1 + x) + log(x) + fmax(x - 1, 0.0),
                                   sin(x) * exp(x) + log(x) / sqrt(x) + pow(x, 3.0),
                                   (double)bits};
  return values[formula];
}

int main() {
  float table[FORMULAS][POINTS], *d_table;
  cudaMalloc(&d_table, sizeof(table));
  tabulate<<<FORMULAS, POINTS>>>(d_table);
  cudaMemcpy(table, d_table, sizeof(table), cudaMemcpyDeviceToHost);
  cudaFree(d_table);

  int status = 0;
  for (int f = 0; f < FORMULAS; f++) {
    int off = 0;
    for (int i = 0; i < POINTS; i++) {
      double wanted = reference(f, (i + 1) / 32.0, (i + 1) * 2654435761u);
      off += !(fabs(table[f][i] - wanted) < (f == FAST ? 1e-3 : 1e-4));
    }
    printf("%-8s %9.3f  %d off\n", names[f], table[f][40], off);
    status |= off != 0;
  }
  return status;
}
