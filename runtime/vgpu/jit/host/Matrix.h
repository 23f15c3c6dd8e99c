// How a matrix is spread over the lanes of a warp, and the product of such matrices.
#pragma once

#include "runtime/vgpu/jit/host/Collectives.h"

#include <algorithm>

namespace opencuda::vgpu::jit {

/// From S4 on, an element is a byte full of narrower numbers. Bits are named by how they multiply.
enum class Element : unsigned {
  F16,
  BF16,
  TF32,
  F32,
  F64,
  E4M3,
  E5M2,
  S8,
  U8,
  S32,
  S4,
  U4,
  And,
  Xor
};

unsigned bitsIn(Element element);

/// The layout that mma defines, which wmma leaves open and so shares. Lane 4g + t holds runs of
/// neighbours from row g of each 8-row tile, starting t runs into it. B is held transposed.
struct Fragment {
  unsigned rows;
  unsigned columns;
  Element element;
  bool accumulator;

  // Of each lane.
  unsigned elements() const { return rows * columns / warpSize; }
  unsigned words() const { return elements() * bitsIn(element) / 32; }
  unsigned run() const { return accumulator ? 2 : std::max(1U, 32 / bitsIn(element)); }
  // Of lane 0's element number `i`.
  unsigned row(unsigned i) const { return i / run() % (rows / 8) * 8; }
  unsigned column(unsigned i) const { return i / run() / (rows / 8) * 4 * run() + i % run(); }
};

/// D = A * B + C, where A is m by k and B is k by n. It is a collective's whole `config`.
struct MatrixProduct {
  unsigned mTiles : 3, nTiles : 3, k : 8;
  Element a : 4, b : 4, c : 4, d : 4;
  unsigned saturates : 2;

  Fragment fragmentA() const { return {8U * mTiles, k, a, false}; }
  Fragment fragmentB() const { return {8U * nTiles, k, b, false}; }
  Fragment fragmentC() const { return {8U * mTiles, 8U * nTiles, c, true}; }
  Fragment fragmentD() const { return {8U * mTiles, 8U * nTiles, d, true}; }
};

/// (A's words, B's, C's) to (D's). Sums are kept in doubles, and rounded once.
void multiplyMatrices(const LaneWords &words, std::uint32_t present, std::uint32_t product);

/// For ldmatrix and stmatrix, whose lane 8m + r gives the address of row r of matrix m.
/// (low word, high word) to, for each matrix, the address of row g, or of rows 2t and 2t + 1 if
/// it is transposed. `config` is twice the number of matrices, plus 1 for transposed.
void shareRowAddresses(const LaneWords &words, std::uint32_t present, std::uint32_t config);

} // namespace opencuda::vgpu::jit
