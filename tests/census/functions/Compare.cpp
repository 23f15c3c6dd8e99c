// Decides whether two compilers' results for a probe agree.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <cmath>
#include <cstring>

namespace census {
namespace {

using llvm::APFloat;

enum class Accuracy { Exact, AnyZero, Relative, Absolute };

/// The guide allows these functions an error: of some units in the last place, or near their zeros
/// an absolute one.
Accuracy accuracyOf(const Probe &probe) {
  static const llvm::Regex absolute(
      "^(std::)?([jy][01n]|lgamma|__(sin|cos|sincos|tan|log|log2|log10|pow))f?\\(");
  static const llvm::Regex relative(
      "^(std::|__|h2?)?(a?(sin|cos|tan)|exp|log(f?\\(|[12])|pow|r?cbrt|rsqrt|r?hypot|"
      "r?norm|erf|tgamma|cyl_|fdividef)");
  return absolute.match(probe.title)   ? Accuracy::Absolute
         : relative.match(probe.title) ? Accuracy::Relative
                                       : Accuracy::Exact;
}

const llvm::fltSemantics *formatOf(char letter) {
  switch (letter) {
  case 'f':
    return &APFloat::IEEEsingle();
  case 'd':
    return &APFloat::IEEEdouble();
  case 'h':
    return &APFloat::IEEEhalf();
  case 'b':
    return &APFloat::BFloat();
  default:
    return nullptr;
  }
}

/// Any NaN is as good as another.
bool areClose(const APFloat &theirs, const APFloat &ours, Accuracy accuracy) {
  if (theirs.bitwiseIsEqual(ours) || (theirs.isNaN() && ours.isNaN()))
    return true;
  if (accuracy == Accuracy::AnyZero)
    return theirs == ours;
  if (accuracy == Accuracy::Exact || !theirs.isFinite())
    return false;
  const llvm::fltSemantics &format = theirs.getSemantics();
  const int precision = static_cast<int>(APFloat::semanticsPrecision(format));
  const double smallest = APFloat::getSmallestNormalized(format).convertToDouble();
  const double scale =
      std::max(std::abs(theirs.convertToDouble()), accuracy == Accuracy::Absolute ? 1 : smallest);
  const double units = precision < 24                                     ? 1
                       : accuracy == Accuracy::Absolute && precision > 24 ? 32768
                                                                          : 16;
  return std::abs(theirs.convertToDouble() - ours.convertToDouble()) <=
         units * std::ldexp(scale, 1 - precision);
}

bool agree(const Words &theirs, const Words &ours, Accuracy accuracy) {
  if (theirs == ours || theirs.size() != ours.size())
    return theirs == ours;
  for (size_t at = 0; at < theirs.size(); at += 1 + ((theirs[at] >> 8) + 7) / 8) {
    const size_t bytes = theirs[at] >> 8;
    const llvm::fltSemantics *format = formatOf(static_cast<char>(theirs[at]));
    if (theirs[at] != ours[at] ||
        (!format && std::memcmp(&theirs[at + 1], &ours[at + 1], bytes) != 0))
      return false;
    const unsigned bits = format ? APFloat::getSizeInBits(*format) : 0;
    for (size_t offset = 0; format && offset < 8 * bytes; offset += bits) {
      const auto element = [&](const Words &row) {
        return APFloat(*format,
                       llvm::APInt(64, row[at + 1 + offset / 64]).extractBits(bits, offset % 64));
      };
      if (!areClose(element(theirs), element(ours), accuracy))
        return false;
    }
  }
  return true;
}

/// For the tiniest and the largest arguments of these functions, NVIDIA's library gives infinities
/// and NaNs that the guide does not. Ours follows the guide.
bool overflowsInLibdevice(const Probe &probe, const Words &row) {
  static const llvm::Regex affected("^(hypot|[jy]nf?)\\(");
  if (!affected.match(probe.title))
    return false;
  const llvm::fltSemantics &format = *formatOf(static_cast<char>(row[0]));
  return !APFloat(format, llvm::APInt(APFloat::getSizeInBits(format), row[1])).isFinite();
}

std::string spell(llvm::ArrayRef<std::uint64_t> words) {
  return llvm::formatv("{0:$[ ]@[x-]}", llvm::make_range(words.begin(), words.end()));
}

} // namespace

bool accuracyIsBounded(const Probe &probe) { return accuracyOf(probe) != Accuracy::Exact; }

std::string valueDifference(const Probe &probe, const Outcome &theirs, const Outcome &ours,
                            bool ownMath) {
  // C leaves open which of two zeros is the larger.
  static const llvm::Regex extreme("^(std::)?f?(min|max)f?\\(");
  const Accuracy accuracy =
      probe.onHost && extreme.match(probe.title) ? Accuracy::AnyZero : accuracyOf(probe);
  for (size_t row = 0; row < theirs.rows.size(); ++row) {
    const size_t thread = row < threads ? row : threadOfConstants(probe, row - threads);
    // nvcc's own folding may disagree with what its instructions do. Then either will do.
    if (agree(theirs.rows[row], ours.rows[row], accuracy) ||
        agree(theirs.rows[thread], ours.rows[row], accuracy))
      continue;
    if (ownMath && overflowsInLibdevice(probe, theirs.rows[row]))
      continue;
    const Words inputs = inputsOf(probe);
    return llvm::formatv(
        "from {0} {1}, nvcc gives {2} and we give {3}", row < threads ? "memory" : "constants",
        spell(llvm::ArrayRef(inputs).slice(thread * inputWords, 2 * probe.inputs.size())),
        spell(theirs.rows[row]), spell(ours.rows[row]));
  }
  return "";
}

} // namespace census
