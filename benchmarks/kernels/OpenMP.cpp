// Each takes its CUDA kernel's parameters, and then the workload's size.
#include "benchmarks/kernels/OpenMP.h"

#include <omp.h>

#include <cmath>
#include <utility>

namespace opencuda::benchmarks {
namespace {

struct alignas(16) Four {
  float x, y, z, w;
};

void saxpy(float *y, const float *x, float a, int n, int) {
#pragma omp target teams distribute parallel for is_device_ptr(y, x)
  for (int i = 0; i < n; ++i)
    y[i] = a * x[i] + y[i];
}

void triad4(Four *a, const Four *b, const Four *c, float scalar, int n, int) {
#pragma omp target teams distribute parallel for is_device_ptr(a, b, c)
  for (int i = 0; i < n; ++i) {
    const Four left = b[i], right = c[i];
    a[i] = {left.x + scalar * right.x, left.y + scalar * right.y, left.z + scalar * right.z,
            left.w + scalar * right.w};
  }
}

void stencil(float *out, const float *in, int n, int) {
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(out, in)
  for (int y = 1; y < n - 1; ++y)
    for (int x = 1; x < n - 1; ++x) {
      const int i = y * n + x;
      out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

void gemmTiled(float *c, const float *a, const float *b, int n, int) {
  constexpr int tile = 16;
#pragma omp target teams distribute collapse(2) thread_limit(tile *tile) is_device_ptr(c, a, b)
  for (int top = 0; top < n; top += tile)
    for (int left = 0; left < n; left += tile) {
      float tileA[tile][tile], tileB[tile][tile], sums[tile][tile];
#pragma omp parallel
      for (int start = 0; start < n; start += tile) {
#pragma omp for collapse(2)
        for (int y = 0; y < tile; ++y)
          for (int x = 0; x < tile; ++x) {
            tileA[y][x] = a[(top + y) * n + start + x];
            tileB[y][x] = b[(start + y) * n + left + x];
          }
#pragma omp for collapse(2)
        for (int y = 0; y < tile; ++y)
          for (int x = 0; x < tile; ++x) {
            float sum = start ? sums[y][x] : 0;
            for (int k = 0; k < tile; ++k)
              sum += tileA[y][k] * tileB[k][x];
            (start + tile < n ? sums[y][x] : c[(top + y) * n + left + x]) = sum;
          }
      }
    }
}

void gemmRegisters(float *c, const float *a, const float *b, int n, int) {
  constexpr int own = 8;
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(c, a, b)
  for (int row = 0; row < n; row += own)
    for (int column = 0; column < n; column += own) {
      float sums[own][own] = {};
      for (int k = 0; k < n; ++k)
        for (int i = 0; i < own; ++i)
          for (int j = 0; j < own; ++j)
            sums[i][j] += a[(row + i) * n + k] * b[k * n + column + j];
      for (int i = 0; i < own; ++i)
        for (int j = 0; j < own; ++j)
          c[(row + i) * n + column + j] = sums[i][j];
    }
}

void reduce(float *total, const float *in, int n, int) {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) is_device_ptr(in)
  for (int i = 0; i < n; ++i)
    sum += in[i];
  omp_target_memcpy(total, &sum, sizeof sum, 0, 0, omp_get_default_device(),
                    omp_get_initial_device());
}

void scan(int *out, const int *in, int n) {
#pragma omp target teams distribute is_device_ptr(out, in)
  for (int start = 0; start < n; start += 256) {
    int sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < 256; ++i) {
      sum += in[start + i];
#pragma omp scan inclusive(sum)
      out[start + i] = sum;
    }
  }
}

void histogram(int *bins, const unsigned char *in, int n, int) {
#pragma omp target teams distribute parallel for is_device_ptr(bins, in)
  for (int i = 0; i < n; ++i)
#pragma omp atomic
    ++bins[in[i]];
}

void spmv(float *y, const int *starts, const int *columns, const float *values, const float *x,
          int n, int) {
#pragma omp target teams distribute parallel for is_device_ptr(y, starts, columns, values, x)
  for (int row = 0; row < n; ++row) {
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; ++i)
      sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}

void nbody(Four *accelerations, const Four *bodies, int n, int) {
#pragma omp target teams distribute parallel for is_device_ptr(accelerations, bodies)
  for (int i = 0; i < n; ++i) {
    const Four own = bodies[i];
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
      const Four other = bodies[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01F);
      const float pull = other.w * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    accelerations[i] = {x, y, z, 0};
  }
}

void softmax(float *out, const float *in, int width, int rows) {
#pragma omp target teams distribute is_device_ptr(out, in)
  for (int row = 0; row < rows; ++row) {
    float maximum = -INFINITY, sum = 0;
#pragma omp parallel
    {
#pragma omp for reduction(max : maximum)
      for (int i = row * width; i < (row + 1) * width; ++i)
        maximum = std::fmax(maximum, in[i]);
#pragma omp for reduction(+ : sum)
      for (int i = row * width; i < (row + 1) * width; ++i)
        sum += out[i] = std::exp(in[i] - maximum);
#pragma omp for
      for (int i = row * width; i < (row + 1) * width; ++i)
        out[i] /= sum;
    }
  }
}

void transpose(float *out, const float *in, int n, int) {
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(out, in)
  for (int y = 0; y < n; ++y)
    for (int x = 0; x < n; ++x)
      out[y * n + x] = in[x * n + y];
}

void monteCarlo(float *payoffs, int paths, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(payoffs)
  for (int i = 0; i < n; ++i) {
    unsigned state = i * 2654435761U + 1;
    float sum = 0;
    for (int path = 0; path < paths; ++path) {
      int u, v, square;
      do {
        state = state * 1664525 + 1013904223;
        u = int(state) >> 17;
        state = state * 1664525 + 1013904223;
        v = int(state) >> 17;
        square = u * u + v * v;
      } while (square >= 1 << 28 || square == 0);
      const float s = square * 0x1p-28F;
      const float normal = u * 0x1p-14F * std::sqrt(-2 * std::log(s) / s);
      sum += std::fmax(std::exp(0.03F + 0.2F * normal) - 1, 0.0F);
    }
    payoffs[i] = sum / paths;
  }
}

void mandelbrot(int *counts, int n, int) {
  const float step = 2.5F / n;
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(counts)
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) {
      const float real = fmaf(column, step, -2), imaginary = fmaf(row, step, -1.25F);
      float x = 0, y = 0;
      int count = 0;
      while (count < 256 && fmaf(x, x, y * y) <= 4) {
        const float next = fmaf(x, x, fmaf(-y, y, real));
        y = fmaf(x + x, y, imaginary);
        x = next;
        ++count;
      }
      counts[row * n + column] = count;
    }
}

void search(int *places, const int *keys, const int *sorted, int length, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(places, keys, sorted)
  for (int i = 0; i < n; ++i) {
    const int key = keys[i];
    int low = 0, high = length, place = -1;
    while (low < high) {
      const int middle = (low + high) / 2, value = sorted[middle];
      if (value == key) {
        place = middle;
        break;
      }
      if (value < key)
        low = middle + 1;
      else
        high = middle;
    }
    places[i] = place;
  }
}

template <typename... Parameters, std::size_t... Index>
void call(void (*kernel)(Parameters...), void **arguments, int size,
          std::index_sequence<Index...>) {
  kernel(*static_cast<Parameters *>(Index + 1 < sizeof...(Index) ? arguments[Index] : &size)...);
}

template <typename... Parameters>
void call(void (*kernel)(Parameters...), void **arguments, int size) {
  call(kernel, arguments, size, std::index_sequence_for<Parameters...>());
}

#define ROW(name) {#name, [](void **arguments, int size) { call(name, arguments, size); }}

constexpr std::pair<std::string_view, OpenMPKernel> table[] = {
    ROW(saxpy),  ROW(triad4),    ROW(stencil),    ROW(gemmTiled),  ROW(gemmRegisters),
    ROW(reduce), ROW(histogram), ROW(spmv),       ROW(nbody),      ROW(softmax),
    ROW(search), ROW(transpose), ROW(monteCarlo), ROW(mandelbrot), ROW(scan),
};

} // namespace

OpenMPKernel findOpenMPKernel(std::string_view name) {
  for (const auto &[each, kernel] : table)
    if (each == name)
      return kernel;
  return nullptr;
}

} // namespace opencuda::benchmarks
