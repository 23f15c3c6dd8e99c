#include "runtime/vgpu/jit/host/Matrix.h"

#include "runtime/vgpu/jit/host/FloatMath.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace opencuda::vgpu::jit {
namespace {

using Word = std::uint32_t;

constexpr unsigned maxSide = 32;
using Matrix = std::array<std::array<double, maxSide>, maxSide>;

struct Format {
  unsigned bits;
  /// No exponent for an integer.
  Encoding encoding = {};
};

// In the order of Element.
constexpr Format formats[] = {{16, {5, 10}},
                              {16, {8, 7}},
                              {32, {8, 10}},
                              {32, {8, 23}},
                              {64, {11, 52}},
                              {8, {4, 3}},
                              {8, {5, 2}},
                              {8},
                              {8},
                              {32},
                              {8},
                              {8},
                              {8},
                              {8}};

double decode(std::uint64_t bits, Element element) {
  switch (element) {
  case Element::S8:
    return std::int8_t(bits);
  case Element::U8:
  case Element::S4:
  case Element::U4:
  case Element::And:
  case Element::Xor:
    return std::uint8_t(bits);
  case Element::S32:
    return std::int32_t(bits);
  default:
    return decodeFloat(element == Element::TF32 ? bits >> 13 : bits,
                       formats[unsigned(element)].encoding);
  }
}

std::uint64_t encode(double value, Element element, bool saturates) {
  if (element != Element::S32)
    return encodeDouble(value, std::bit_cast<Word>(formats[unsigned(element)].encoding));
  using Limits = std::numeric_limits<std::int32_t>;
  return std::int64_t(saturates ? std::clamp<double>(value, Limits::min(), Limits::max()) : value);
}

/// The sum of the products of the numbers in two bytes.
int multiplyBytes(const MatrixProduct &product, unsigned a, unsigned b) {
  if (product.a >= Element::And)
    return std::popcount(product.a == Element::And ? a & b : a ^ b);
  const auto low = [](unsigned byte, Element element) {
    return int(byte & 15) - (element == Element::S4 ? int(byte & 8) * 2 : 0);
  };
  return low(a, product.a) * low(b, product.b) + low(a >> 4, product.a) * low(b >> 4, product.b);
}

/// Calls `visit` with each element's place in `matrix` and among the words after `first`.
template <typename Visit>
void forEachElement(const LaneWords &words, Word present, unsigned first, Fragment fragment,
                    Matrix &matrix, Visit visit) {
  const unsigned bytes = bitsIn(fragment.element) / 8;
  const unsigned run = fragment.run();
  for (unsigned i = 0; i < fragment.elements(); ++i) {
    const unsigned row = fragment.row(i);
    const unsigned column = fragment.column(i);
    forEachLane(present, [&](unsigned lane) {
      visit(matrix[row + lane / 4][column + lane % 4 * run],
            reinterpret_cast<char *>(words[lane] + first) + i * bytes, bytes);
    });
  }
}

Matrix gather(const LaneWords &words, Word present, unsigned first, Fragment fragment) {
  Matrix matrix = {};
  forEachElement(words, present, first, fragment, matrix,
                 [&](double &value, const char *place, unsigned bytes) {
                   std::uint64_t bits = 0;
                   std::memcpy(&bits, place, bytes);
                   value = decode(bits, fragment.element);
                 });
  return matrix;
}

} // namespace

unsigned bitsIn(Element element) { return formats[unsigned(element)].bits; }

void multiplyMatrices(const LaneWords &words, Word present, Word config) {
  const auto product = std::bit_cast<MatrixProduct>(config);
  const unsigned wordsOfA = product.fragmentA().words();
  const Matrix a = gather(words, present, 0, product.fragmentA());
  const Matrix b = gather(words, present, wordsOfA, product.fragmentB());
  Matrix sums = gather(words, present, wordsOfA + product.fragmentB().words(), product.fragmentC());

  const Fragment d = product.fragmentD();
  // Only a product of doubles is inexact.
  const bool fused = product.a == Element::F64;
  const bool packed = product.a >= Element::S4;
  for (unsigned k = 0; k < product.k; ++k)
    for (unsigned m = 0; m < d.rows; ++m)
      for (unsigned n = 0; n < d.columns; ++n)
        sums[m][n] = fused ? std::fma(a[m][k], b[n][k], sums[m][n])
                     : packed
                         ? multiplyBytes(product, unsigned(a[m][k]), unsigned(b[n][k])) + sums[m][n]
                         : a[m][k] * b[n][k] + sums[m][n];

  forEachElement(words, present, 0, d, sums, [&](double value, char *place, unsigned bytes) {
    const std::uint64_t bits = encode(value, d.element, product.saturates);
    std::memcpy(place, &bits, bytes);
  });
}

void shareRowAddresses(const LaneWords &words, Word present, Word config) {
  Word addresses[warpSize][2] = {};
  forEachLane(present, [&](unsigned lane) { std::copy_n(words[lane], 2, addresses[lane]); });
  const bool transposed = config & 1;
  forEachLane(present, [&](unsigned lane) {
    Word *out = words[lane];
    const unsigned firstRow = transposed ? lane % 4 * 2 : lane / 4;
    for (unsigned matrix = 0; matrix < config / 2; ++matrix)
      for (unsigned row = firstRow; row <= firstRow + transposed; ++row)
        out = std::copy_n(addresses[8 * matrix + row], 2, out);
  });
}

} // namespace opencuda::vgpu::jit
