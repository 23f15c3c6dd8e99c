#include "benchmarks/kernels/Workloads.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <tuple>

namespace opencuda::benchmarks {
namespace {

using std::size_t;

/// Element `i` of the endless random array `seed`, so that expected values need no stored input.
unsigned randomBits(unsigned seed, size_t i) {
  std::uint64_t bits = (i + 1) * 0x9E3779B97F4A7C15 + seed;
  for (int round = 0; round < 2; ++round)
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93;
  return bits >> 32;
}

/// In [0, 1), and exact as a float.
template <unsigned Seed> double uniform(size_t i) { return (randomBits(Seed, i) >> 16) * 0x1p-16; }
constexpr auto first = uniform<1>, second = uniform<2>;

template <typename T, typename Element> Argument array(size_t count, Element element) {
  Bytes bytes(count * sizeof(T));
  for (size_t i = 0; i < count; ++i) {
    const T value = element(i);
    std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
  }
  return {std::move(bytes), true};
}

Argument zeros(size_t count) { return {Bytes(count * 4), true}; }

template <typename T> Argument scalar(T value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {Bytes(bytes.begin(), bytes.end())};
}

template <typename Term> double sum(size_t begin, size_t end, Term term) {
  double total = 0;
  for (size_t i = begin; i < end; ++i)
    total += term(i);
  return total;
}

Workload saxpy(int size) {
  const size_t n = size;
  return {n,
          {n / 256},
          {256},
          {array<float>(n, second), array<float>(n, first), scalar(3.0F), scalar(size)},
          [](size_t i) { return 3 * first(i) + second(i); },
          1e-6};
}

Workload triad4(int size) {
  const size_t n = size;
  return {n,
          {n / 256},
          {256},
          {zeros(4 * n), array<float>(4 * n, first), array<float>(4 * n, second), scalar(3.0F),
           scalar(size)},
          [](size_t i) { return first(i) + 3 * second(i); },
          1e-6};
}

Workload stencil(int size) {
  const size_t n = size;
  auto expected = [n](size_t i) {
    if (i % n == 0 || i % n == n - 1 || i / n == 0 || i / n == n - 1)
      return 0.0;
    return (first(i) + first(i - 1) + first(i + 1) + first(i - n) + first(i + n)) / 5;
  };
  return {n,        {n / 32, n / 8},
          {32, 8},  {zeros(n * n), array<float>(n * n, first), scalar(size)},
          expected, 1e-6};
}

Workload gemm(int size, size_t tile, Extent threads) {
  const size_t n = size;
  auto expected = [n](size_t i) {
    return sum(0, n, [&](size_t k) { return first(i / n * n + k) * second(k * n + i % n); });
  };
  return {n,
          {n / tile, n / tile},
          threads,
          {zeros(n * n), array<float>(n * n, first), array<float>(n * n, second), scalar(size)},
          expected,
          n * 1e-5};
}

Workload gemmTiled(int size) { return gemm(size, 16, {16, 16}); }
Workload gemmRegisters(int size) { return gemm(size, 128, {256}); }

/// Small whole numbers around zero, so that the sum is exact in any order.
Workload reduce(int size) {
  const size_t n = size;
  auto value = [](size_t i) { return int(randomBits(1, i) % 201) - 100; };
  return {n,
          {n / 256 / 16},
          {256},
          {zeros(1), array<float>(n, value), scalar(size)},
          [=](size_t) { return sum(0, n, value); },
          0.1};
}

Workload scan(int size) {
  const size_t n = size;
  auto value = [](size_t i) { return randomBits(1, i) % 1000; };
  return {n, {n / 256}, {256}, {zeros(n), array<int>(n, value)}, [=](size_t i) {
            return sum(i / 256 * 256, i + 1, value);
          }};
}

Workload histogram(int size) {
  const size_t n = size;
  Argument values = array<std::uint8_t>(n, [](size_t i) { return randomBits(1, i) % 256; });
  std::vector<int> bins(256);
  for (std::byte value : values.bytes)
    ++bins[size_t(value)];
  return {
      n, {n / 256 / 64}, {256}, {zeros(256), std::move(values), scalar(size)}, [bins](size_t i) {
        return bins[i];
      }};
}

/// Rows of 1 to 32 elements, within 1024 columns of the diagonal.
Workload spmv(int size) {
  const size_t n = size;
  std::vector<int> starts = {0}, columns;
  for (size_t row = 0; row < n; ++row) {
    for (unsigned left = 1 + randomBits(3, row) % 32; left > 0; --left)
      columns.push_back((row + randomBits(4, columns.size()) % 1024) % n);
    starts.push_back(columns.size());
  }
  auto expected = [=](size_t row) {
    return sum(starts[row], starts[row + 1],
               [&](size_t i) { return first(i) * second(columns[i]); });
  };
  return {n,
          {n / 256},
          {256},
          {zeros(n), array<int>(n + 1, [&](size_t i) { return starts[i]; }),
           array<int>(columns.size(), [&](size_t i) { return columns[i]; }),
           array<float>(columns.size(), first), array<float>(n, second), scalar(size)},
          expected,
          1e-4};
}

Workload nbody(int size) {
  const size_t n = size;
  auto expected = [n](size_t i) {
    auto pull = [&](size_t other) {
      auto offset = [&](size_t axis) { return first(other * 4 + axis) - first(i / 4 * 4 + axis); };
      const double square =
          0.01 + sum(0, 3, [&](size_t axis) { return offset(axis) * offset(axis); });
      return offset(i % 4) * first(other * 4 + 3) / (square * std::sqrt(square));
    };
    return i % 4 == 3 ? 0 : sum(0, n, pull);
  };
  return {n,        {n / 128}, {128}, {zeros(4 * n), array<float>(4 * n, first), scalar(size)},
          expected, n * 1e-4};
}

Workload softmax(int size) {
  constexpr int width = 512;
  const size_t n = size;
  auto value = [](size_t i) { return 4 * first(i); };
  auto expected = [=](size_t i) {
    const size_t start = i / width * width;
    return std::exp(value(i)) /
           sum(start, start + width, [&](size_t j) { return std::exp(value(j)); });
  };
  return {n,        {n / 4},
          {128},    {zeros(n * width), array<float>(n * width, value), scalar(width)},
          expected, 1e-7};
}

Workload transpose(int size) {
  const size_t n = size;
  return {n,
          {n / 32, n / 32},
          {32, 8},
          {zeros(n * n), array<float>(n * n, first), scalar(size)},
          [n](size_t i) { return first(i % n * n + i / n); },
          1e-9};
}

double meanPayoff(unsigned thread, int paths) {
  unsigned state = thread * 2654435761U + 1;
  auto coordinate = [&] {
    state = state * 1664525 + 1013904223;
    return (int(state) >> 17) * 0x1p-14;
  };
  double total = 0;
  for (int left = paths; left > 0;) {
    const double u = coordinate(), v = coordinate(), square = u * u + v * v;
    if (square >= 1 || square == 0)
      continue;
    const double normal = u * std::sqrt(-2 * std::log(square) / square);
    total += std::max(std::exp(0.03 + 0.2 * normal) - 1, 0.0);
    --left;
  }
  return total / paths;
}

Workload monteCarlo(int size) {
  constexpr int paths = 64;
  const size_t n = size;
  return {n,
          {n / 128},
          {128},
          {zeros(n), scalar(paths)},
          [](size_t i) { return meanPayoff(i, paths); },
          1e-5};
}

Workload mandelbrot(int size) {
  const size_t n = size;
  auto expected = [n](size_t i) {
    const size_t row = i / n;
    const float real = (i % n) * 2.5 / n - 2, imaginary = row * 2.5 / n - 1.25;
    float x = 0, y = 0;
    int count = 0;
    for (; count < 256 && std::fma(x, x, y * y) <= 4; ++count)
      std::tie(x, y) =
          std::pair(std::fma(x, x, std::fma(-y, y, real)), std::fma(x + x, y, imaginary));
    return count;
  };
  return {n, {n / 32, n / 8}, {32, 8}, {zeros(n * n), scalar(size)}, expected};
}

/// Half of the keys are among the even numbers searched.
Workload search(int size) {
  constexpr int length = 1 << 16;
  const size_t n = size;
  auto key = [](size_t i) { return int(randomBits(1, i) % (2 * length)); };
  return {n,
          {n / 256},
          {256},
          {zeros(n), array<int>(n, key), array<int>(length, [](size_t i) { return 2 * i; }),
           scalar(length)},
          [=](size_t i) { return key(i) % 2 ? -1 : key(i) / 2; }};
}

constexpr Recipe table[] = {
    {"saxpy", saxpy, 1 << 21, 1 << 26},
    {"triad4", triad4, 1 << 18, 1 << 24},
    {"stencil", stencil, 1024, 8192},
    {"gemmTiled", gemmTiled, 256, 2048},
    {"gemmRegisters", gemmRegisters, 512, 4096},
    {"reduce", reduce, 1 << 21, 1 << 26},
    {"scan", scan, 1 << 20, 1 << 26},
    {"histogram", histogram, 1 << 21, 1 << 28},
    {"spmv", spmv, 1 << 16, 1 << 21},
    {"nbody", nbody, 2048, 1 << 16},
    {"softmax", softmax, 1024, 1 << 17},
    {"transpose", transpose, 1024, 8192},
    {"monteCarlo", monteCarlo, 1 << 12, 1 << 21},
    {"mandelbrot", mandelbrot, 256, 4096},
    {"search", search, 1 << 17, 1 << 24},
};

template <typename T> double read(const Bytes &bytes, size_t i) {
  T value;
  std::memcpy(&value, &bytes[i * sizeof(T)], sizeof(T));
  return value;
}

double elementOf(const Workload &workload, const Bytes &result, size_t i) {
  return workload.tolerance > 0 ? read<float>(result, i) : read<int>(result, i);
}

template <typename Expected>
std::string compare(const Workload &workload, const Bytes &result, size_t step,
                    const Expected &expected) {
  for (size_t i = 0; i < result.size() / 4; i += step)
    if (const double actual = elementOf(workload, result, i);
        !(std::abs(actual - expected(i)) <= workload.tolerance))
      return "element " + std::to_string(i) + " is " + std::to_string(actual) + ", not " +
             std::to_string(expected(i));
  return "";
}

} // namespace

std::span<const Recipe> recipes() { return table; }

std::string findMistake(const Workload &workload, const Bytes &result) {
  // Odd, so that the sample meets every lane and every place in a tile.
  return compare(workload, result, result.size() / 4 / 1024 | 1, workload.expected);
}

std::string findDifference(const Workload &workload, const Bytes &result, const Bytes &other) {
  return compare(workload, result, 1, [&](size_t i) { return elementOf(workload, other, i); });
}

} // namespace opencuda::benchmarks
