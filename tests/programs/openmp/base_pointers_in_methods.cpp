// A region in a method can read the members through which a mapped section is reached.
#include "on_device.h"

struct Span {
  int size;
  double *data;
};

struct Owner {
  Span *span;
  Span spans[2];

  void run() {
#pragma omp target map(span->data[ : 2])
    span->data[1] += 1;
#pragma omp target map(to : spans[1].size) map(spans[1].data[ : 2])
    spans[1].data[1] += spans[1].size;
#pragma omp target map(spans[1].data[ : 2])
    spans[1].data[1] += 10;
  }
};

int main() {
  requireDevice();
  double values[2] = {};
  Span span = {2, values};
  Owner{&span, {span, span}}.run();
  CHECK_EQ(values[1], 13);
}
