#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;
using enum MathFunction::Operands;

/// Functions of C's library or like them: NAME takes doubles or is overloaded, and NAMEf floats.
struct RealFamily {
  StringRef parameters;
  std::vector<StringRef> names;
};

const RealFamily realFamilies[] = {
    {"x", {"acos",  "acosh", "asin",  "asinh", "atan", "atanh", "cbrt",   "ceil",   "cos",
           "cosh",  "cospi", "erf",   "erfc",  "exp",  "exp10", "exp2",   "expm1",  "fabs",
           "floor", "log",   "log10", "log1p", "log2", "logb",  "lgamma", "rint",   "round",
           "rsqrt", "sin",   "sinh",  "sinpi", "sqrt", "tan",   "tanh",   "tgamma", "trunc"}},
    {"xx",
     {"atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow",
      "remainder"}},
    {"xxx", {"fma"}},
    {"xi", {"ldexp"}},
    {"xp", {"frexp", "modf"}},
    {"xxp", {"remquo"}},
};

const MathFunction otherFunctions[] = {
    {"nearbyint", "rint", AsGiven, "x"},
    {"nearbyintf", "rint", Float, "x"},
    {"scalbn", "ldexp", AsGiven, "xi"},
    {"scalbnf", "ldexp", Float, "xi"},
    {"ilogb", "ilogb", AsGiven, "x", true},
    {"ilogbf", "ilogb", Float, "x", true},
    {"isnan", "isnan", AsGiven, "x"},
    {"isinf", "isinf", AsGiven, "x"},
    {"isfinite", "isfinite", AsGiven, "x"},
    {"signbit", "signbit", AsGiven, "x"},

    // The accurate forms are within the error bounds of the fast ones.
    {"__cosf", "cos", Float, "x"},
    {"__sinf", "sin", Float, "x"},
    {"__tanf", "tan", Float, "x"},
    {"__tanhf", "tanh", Float, "x"},
    {"__expf", "exp", Float, "x"},
    {"__exp10f", "exp10", Float, "x"},
    {"__logf", "log", Float, "x"},
    {"__log2f", "log2", Float, "x"},
    {"__log10f", "log10", Float, "x"},
    {"__powf", "pow", Float, "xx"},
    {"__fsqrt_rn", "sqrt", Float, "x"},
    {"__frsqrt_rn", "rsqrt", Float, "x"},
    {"__fmaf_rn", "fma", Float, "xxx"},
    {"__dsqrt_rn", "sqrt", Double, "x"},
    {"__fma_rn", "fma", Double, "xxx"},

    {"umin", "min", Unsigned, "xx"},
    {"umax", "max", Unsigned, "xx"},
    {"llmin", "min", Long, "xx"},
    {"llmax", "max", Long, "xx"},
    {"ullmin", "min", UnsignedLong, "xx"},
    {"ullmax", "max", UnsignedLong, "xx"},
    {"__mulhi", "mul_hi", Int, "xx"},
    {"__umulhi", "mul_hi", Unsigned, "xx"},
    {"__mul64hi", "mul_hi", Long, "xx"},
    {"__umul64hi", "mul_hi", UnsignedLong, "xx"},
    {"__hadd", "hadd", Int, "xx"},
    {"__uhadd", "hadd", Unsigned, "xx"},
    {"__rhadd", "rhadd", Int, "xx"},
    {"__urhadd", "rhadd", Unsigned, "xx"},
    {"__popc", "popcount", Unsigned, "x", true},
    {"__popcll", "popcount", UnsignedLong, "x", true},
    {"__clz", "clz", Int, "x", true},
    {"__clzll", "clz", Long, "x", true},
};

constexpr OperatorFunction operators[] = {
    {"__fadd_rn", "+", Float},  {"__fsub_rn", "-", Float},  {"__fmul_rn", "*", Float},
    {"__fdiv_rn", "/", Float},  {"__fdividef", "/", Float}, {"fdividef", "/", Float},
    {"__dadd_rn", "+", Double}, {"__dsub_rn", "-", Double}, {"__dmul_rn", "*", Double},
    {"__ddiv_rn", "/", Double},
};

const Conversion reinterpretations[] = {
    {"__float_as_int", Float, Int},         {"__int_as_float", Int, Float},
    {"__float_as_uint", Float, Unsigned},   {"__uint_as_float", Unsigned, Float},
    {"__double_as_longlong", Double, Long}, {"__longlong_as_double", Long, Double},
};

std::vector<MathFunction> listMathFunctions() {
  std::vector<MathFunction> rows;
  for (const RealFamily &family : realFamilies)
    for (const StringRef name : family.names) {
      rows.push_back({name.str(), name, AsGiven, family.parameters});
      rows.push_back({name.str() + "f", name, Float, family.parameters});
    }
  llvm::append_range(rows, otherFunctions);
  return rows;
}

std::vector<Conversion> listConversions() {
  using enum Conversion::Rounding;
  const std::pair<StringRef, MathFunction::Operands> types[] = {
      {"float", Float},   {"double", Double}, {"int", Int},
      {"uint", Unsigned}, {"ll", Long},       {"ull", UnsignedLong}};
  const std::pair<StringRef, Conversion::Rounding> roundings[] = {
      {"rn", Nearest}, {"rz", TowardZero}, {"ru", Up}, {"rd", Down}};
  const auto isReal = [](auto type) { return type == Float || type == Double; };

  std::vector<Conversion> rows(std::begin(reinterpretations), std::end(reinterpretations));
  for (const auto &[fromName, from] : types)
    for (const auto &[toName, to] : types)
      for (const auto &[suffix, rounding] : roundings) {
        // CUDA has one form of an exact conversion from an integer, and none from a float.
        const bool isExact = to == Double && from != Long && from != UnsignedLong;
        if (from != to && (isReal(from) || isReal(to)) &&
            (!isExact || (!isReal(from) && rounding == Nearest)))
          rows.push_back(
              {("__" + fromName + "2" + toName + "_" + suffix).str(), from, to, rounding});
      }
  return rows;
}

template <typename Row> const Row *find(llvm::ArrayRef<Row> rows, StringRef cuda) {
  const auto *row = llvm::find_if(rows, [&](const Row &each) { return each.cuda == cuda; });
  return row == rows.end() ? nullptr : row;
}

} // namespace

llvm::ArrayRef<MathFunction> mathFunctions() {
  static const std::vector<MathFunction> rows = listMathFunctions();
  return rows;
}

llvm::ArrayRef<OperatorFunction> operatorFunctions() { return operators; }

llvm::ArrayRef<Conversion> conversions() {
  static const std::vector<Conversion> rows = listConversions();
  return rows;
}

const MathFunction *findMathFunction(StringRef cuda) { return find(mathFunctions(), cuda); }

const OperatorFunction *findOperatorFunction(StringRef cuda) {
  return find(operatorFunctions(), cuda);
}

const Conversion *findConversion(StringRef cuda) { return find(conversions(), cuda); }

} // namespace opencuda::migrate
