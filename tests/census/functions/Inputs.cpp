// Edge values for each type, chosen by a probe's title so that every run has the same.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <cstring>
#include <random>

namespace census {
namespace {

using llvm::APFloat;
using Random = std::mt19937_64;

struct Element {
  /// Part of the type's name. The first row that matches counts.
  StringRef word;
  unsigned bits;
  const llvm::fltSemantics &(*format)() = nullptr;
};

constexpr Element elements[] = {{"bool", 1},
                                {"bfloat", 16, APFloat::BFloat},
                                {"half", 16, APFloat::IEEEhalf},
                                {"float", 32, APFloat::IEEEsingle},
                                {"double", 64, APFloat::IEEEdouble},
                                {"long", 64},
                                {"short", 16},
                                {"char", 8},
                                {"__nv_fp", 8},
                                {"", 32}};

constexpr double numbers[] = {0,    -0.0,   1,      -1,      0.5,   -0.5,   1.5,      2.5,
                              -2.5, 3,      0.1,    10,      100.5, -745.5, 65520,    0x1p31,
                              1e-5, 0x1p32, 0x1p63, -0x1p63, 1e30,  NAN,    INFINITY, -INFINITY};
constexpr unsigned edgeCount = std::size(numbers) + 4;

std::uint64_t floatBits(const llvm::fltSemantics &format, unsigned edge, Random &random) {
  const APFloat limits[] = {APFloat::getLargest(format), APFloat::getSmallest(format),
                            APFloat::getSmallest(format, true),
                            APFloat::getSmallestNormalized(format)};
  if (edge >= std::size(numbers) && edge < edgeCount)
    return limits[edge - std::size(numbers)].bitcastToAPInt().getZExtValue();
  const double fraction = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
  APFloat value(edge < edgeCount ? numbers[edge]
                                 : std::ldexp(fraction, static_cast<int>(random() % 10) - 2));
  bool inexact = false;
  value.convert(format, APFloat::rmNearestTiesToEven, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

std::uint64_t integerBits(unsigned bits, unsigned edge, Random &random) {
  const std::uint64_t top = std::uint64_t{1} << (bits - 1);
  const std::uint64_t edges[edgeCount] = {
      0,        1,         2,          3,          7,          31,          32,
      33,       40,        64,         127,        128,        0x7fff,      0x8000,
      0xffffff, 0x1000001, 0x80008000, 0x7f80ff01, top - 1,    top,         top + 1,
      -1ULL,    -2ULL,     -33ULL,     -1100ULL,   1ULL << 40, -1ULL << 40, (1ULL << 53) + 1};
  return edge < edgeCount ? edges[edge] : random();
}

/// An `edge` beyond the last asks for a random value.
void fill(std::uint64_t *words, StringRef type, unsigned edge, Random &random) {
  if (type.contains("fragment")) {
    const Words moderate = moderateNumbers(2 + edge);
    std::copy_n(moderate.end() - 2, 2, words);
    return;
  }
  const Element &element =
      *std::ranges::find_if(elements, [&](const Element &row) { return type.contains(row.word); });
  const unsigned bytes = (element.bits + 7) / 8;
  for (unsigned offset = 0; offset < 16; offset += bytes, edge = random() % (edgeCount + 12)) {
    const std::uint64_t bits = element.bits == 1 ? random() % 2
                               : element.format  ? floatBits(element.format(), edge, random)
                                                 : integerBits(element.bits, edge, random);
    std::memcpy(reinterpret_cast<char *>(words) + offset, &bits, bytes);
  }
}

} // namespace

Words inputsOf(const Probe &probe) {
  Random random(llvm::xxh3_64bits(probe.title));
  Words words(size_t{threads} * inputWords);
  for (size_t thread = 0; thread < threads; ++thread)
    for (size_t input = 0; input < probe.inputs.size(); ++input)
      fill(&words[thread * inputWords + 2 * input], probe.inputs[input],
           (input == 0 ? thread : random()) % (edgeCount + 12), random);
  return words;
}

unsigned threadOfConstants(const Probe &probe, unsigned set) {
  // The step has no factor in common with the number of edges, so enough sets reach them all.
  return (llvm::xxh3_64bits(probe.title) % edgeCount + 11 * set) % edgeCount;
}

Words moderateNumbers(size_t count) {
  Words words;
  for (std::uint64_t index = 0; index < count; ++index)
    words.push_back(((index + 1) * 0x9e3779b97f4a7c15 & 0x81ff81ff81ff81ff) | 0x3e003e003e003e00);
  return words;
}

} // namespace census
