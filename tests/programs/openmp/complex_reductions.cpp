// Reductions of complex numbers and of classes, which must survive -ffast-math.
// flags: -O0
// flags: -O3 -ffast-math
#include "on_device.h"

#include <complex>

template <typename T> static void sumsComplex() {
  using Complex = std::complex<T>;
#pragma omp declare reduction(+ : Complex : omp_out += omp_in)
  Complex sum;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i)
    sum += Complex(i, -i);
  CHECK_EQ(sum.real(), 4950);
  CHECK_EQ(sum.imag(), -4950);
}

static void sumsBuiltInComplex() {
  _Complex double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i)
    sum += __builtin_complex(double(i), double(-i));
  CHECK_EQ(__real__ sum, 4950);
  CHECK_EQ(__imag__ sum, -4950);
}

struct Peak {
  double height;
  short place;
  char tag;
};

#pragma omp declare reduction(highest:Peak : omp_out =                                             \
                                  omp_in.height > omp_out.height ? omp_in : omp_out)               \
    initializer(omp_priv = omp_orig)

static void findsPeak() {
  Peak peak = {-1, -1, '?'};
#pragma omp target teams distribute parallel for reduction(highest : peak)
  for (int i = 0; i < 1000; ++i)
    if (double height = i * (1234 - i); height > peak.height)
      peak = {height, short(i), '!'};
  CHECK_EQ(peak.place, 617);
  CHECK_EQ(peak.tag, '!');
}

int main() {
  requireDevice();
  sumsComplex<float>();
  sumsComplex<double>();
  sumsBuiltInComplex();
  findsPeak();
}
