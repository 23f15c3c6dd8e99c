#include "tools/migrate/opencl/kernels/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

llvm::Regex anyOf(std::initializer_list<llvm::StringRef> patterns) {
  return llvm::Regex("^(" + llvm::join(patterns, "|") + ")$");
}

/// A variable may hide one of these, but no function or type may have its name.
bool isBuiltinFunction(llvm::StringRef name) {
  static const llvm::Regex builtins = anyOf({
      "a?(cos|sin|tan)(h|pi)?|atan2(pi)?|sincos|cbrt|r?sqrt|hypot|erfc?|[lt]gamma|lgamma_r",
      "exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|ldexp|frexp|pow[nr]?|rootn|nan|nextafter|copysign",
      "ceil|floor|rint|round|trunc|fract|modf|fmod|remainder|remquo|fabs|fdim|fma|mad",
      "f?(max|min)|(max|min)mag|clamp|degrees|radians|mix|(smooth)?step|sign",
      "abs(_diff)?|(add|sub|mad)_sat|r?hadd|c[lt]z|(mad|mul)(24|_hi)|rotate|upsample|popcount",
      "cross|dot|(fast_)?(distance|length|normalize)",
      "is(not)?equal|is(greater|less)(equal)?|islessgreater|is(finite|inf|nan|normal)",
      "is(un)?ordered|signbit|any|all|(bit)?select|shuffle2?|prefetch|wait_group_events",
      "barrier|(read_|write_)?mem_fence|to_(global|local|private)|get_fence|main",
      "(half|native)_(cos|sin|tan|divide|recip|powr|r?sqrt|(exp|log)(2|10)?)",
      "(as|convert)_u?(char|short|int|long|half|float|double|size_t).*",
      "v(load|store)a?(_half)?[0-9]*(_rt.)?|(read|write)_image.*|get_image_.*",
      "atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor|init|load|store|exchange)",
      "atomic_(fetch|compare|flag|work).*|(async_)?work_group_.*|sub_group_.*|cuda_.*",
  });
  return builtins.match(name);
}

} // namespace

bool isStandardConstant(llvm::StringRef name) {
  static const llvm::Regex constants = anyOf({
      "(FLT|DBL)_(DIG|MANT_DIG|(MAX|MIN)(_10_EXP|_EXP)?|EPSILON)|FLT_RADIX",
      "(S?CHAR|SHRT|INT|LONG)_(MAX|MIN)|U(CHAR|SHRT|INT|LONG)_MAX|CHAR_BIT",
      "M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_[24]|[12]_PI|2_SQRTPI|SQRT2|SQRT1_2)(_F|_H)?",
      "MAXFLOAT|HUGE_VALF?|INFINITY|NAN",
  });
  return constants.match(name);
}

bool isReserved(llvm::StringRef name) {
  static const llvm::Regex reserved = anyOf({
      "(__)?(kernel|global|local|constant|private|generic|read_only|write_only|read_write)",
      "restrict|uniform|pipe|typeof|vec_step|complex|imaginary|quad|kernel_exec",
      "(u?(char|short|int|long)|bool|half|float|double)(2|3|4|8|16)?",
      "(size|ptrdiff|u?intptr|event|sampler|queue|ndrange|clk_event|reserve_id|image[123]d.*)_t",
      "atomic_(u?int|u?long|float|double|flag)|memory_(order|scope).*|cl_(khr|mem)_.*",
      "CLK?_[A-Z0-9_]+|FP_(ILOGB0|ILOGBNAN|FAST_FMAF?)|HALF_(MAX|MIN|EPSILON|DIG)|NULL",
      "get_(global|local)_(id|size|offset)|get_(group_id|num_groups|work_dim)|printf",
      "assert|UNPACK|UNTRANSLATED",
  });
  return reserved.match(name) || name == AssertFlag || isStandardConstant(name);
}

std::string freeName(llvm::StringRef wanted, llvm::function_ref<bool(llvm::StringRef)> isTaken) {
  std::string name = fieldName(wanted);
  for (unsigned number = 2; isTaken(name); ++number)
    name = (wanted + "_" + llvm::Twine(number)).str();
  return name;
}

std::string fieldName(llvm::StringRef name) { return name.str() + (isReserved(name) ? "_" : ""); }

llvm::SmallVector<llvm::StringRef> identifiersIn(llvm::StringRef code) {
  const auto isPart = [](char each) { return llvm::isAlnum(each) || each == '_'; };
  llvm::SmallVector<llvm::StringRef> found;
  while (!(code = code.drop_until(isPart)).empty()) {
    if (!llvm::isDigit(code.front()))
      found.push_back(code.take_while(isPart));
    code = code.drop_while(isPart);
  }
  return found;
}

std::string FileNames::claim(llvm::StringRef wanted) {
  if (isReserved(wanted) || isBuiltinFunction(wanted) || has(wanted))
    return claimEverywhere(wanted);
  claimed_.insert(wanted);
  return wanted.str();
}

std::string FileNames::claimEverywhere(llvm::StringRef wanted) {
  std::string name =
      freeName(wanted.str() + (isBuiltinFunction(wanted) ? "_" : ""),
               [&](llvm::StringRef each) { return has(each) || inner_.contains(each); });
  claimed_.insert(name);
  return name;
}

} // namespace opencuda::migrate::opencl
