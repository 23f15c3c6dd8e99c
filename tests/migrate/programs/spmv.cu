// y = A x for a sparse matrix in CSR form. All arrays are carved out of two allocations.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

struct CsrMatrix {
  int rows;
  const int *rowStart; // rows + 1 of them
  const int *columns;
  const double *values;
};

__device__ double rowTimes(const CsrMatrix &a, int row, const double *x) {
  double sum = 0.0;
  const int *column = a.columns + a.rowStart[row];
  const double *end = a.values + a.rowStart[row + 1];
  for (const double *value = a.values + a.rowStart[row]; value != end; ++value)
    sum += *value * __ldg(&x[*column++]);
  return sum;
}

extern "C" __global__ void spmv(CsrMatrix a, const double *__restrict__ x, double *y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < a.rows)
    y[row] = rowTimes(a, row, x);
}

enum { N = 200, MAX_ENTRIES = 4 * N };

int main() {
  // A band, and a far entry in every third row.
  static int rowStart[N + 1], columns[MAX_ENTRIES];
  static double values[MAX_ENTRIES], x[N], y[N], z[N], result[N];
  int entries = 0;
  for (int r = 0; r < N; r++) {
    for (int c = 0; c < N; c++) {
      if ((c >= r - 1 && c <= r + 1) || (r % 3 == 0 && c == (r + N / 2) % N)) {
        columns[entries] = c;
        values[entries++] = c == r ? 2.0 : -0.3;
      }
    }
    rowStart[r + 1] = entries;
    x[r] = 1.0 + r % 5;
  }

  int *indices;
  double *numbers;
  cudaMalloc((void **)&indices, (N + 1 + entries) * sizeof(int));
  cudaMalloc((void **)&numbers, (entries + 2 * N) * sizeof(double));
  double *d_x = numbers + entries, *d_y = d_x + N;
  cudaMemcpy(indices, rowStart, sizeof rowStart, cudaMemcpyHostToDevice);
  cudaMemcpy(&indices[N + 1], columns, entries * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(numbers, values, entries * sizeof(double), cudaMemcpyHostToDevice);
  cudaMemcpy(d_x, x, sizeof x, cudaMemcpyDefault);

  CsrMatrix a;
  a.rows = N;
  a.rowStart = indices;
  a.columns = indices + N + 1;
  a.values = numbers;

  // There and back: x becomes A A x.
  spmv<<<(N + 95) / 96, 96>>>(a, d_x, d_y);
  spmv<<<(N + 95) / 96, 96>>>(a, d_y, d_x);
  cudaMemcpy(result, d_x, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(indices);
  cudaFree(numbers);

  for (int r = 0; r < N; r++)
    for (int e = rowStart[r]; e < rowStart[r + 1]; e++)
      y[r] += values[e] * x[columns[e]];
  double norm = 0;
  int wrong = 0;
  for (int r = 0; r < N; r++) {
    for (int e = rowStart[r]; e < rowStart[r + 1]; e++)
      z[r] += values[e] * y[columns[e]];
    wrong += !(fabs(z[r] - result[r]) < 1e-12);
    norm += result[r] * result[r];
  }
  printf("%d entries, |A A x| = %.6f, %d wrong\n", entries, sqrt(norm), wrong);
  return wrong != 0;
}
