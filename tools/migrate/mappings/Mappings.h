// What all targets know of CUDA's names. A target's own tables come first, and hold the rest.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace opencuda::migrate {

/// A math or integer function that SYCL and OpenCL both have, under one name.
struct MathFunction {
  /// Overloaded for the arguments' type, which a caller converts them to first.
  enum class Operands { Float, Double, Int, Unsigned, Long, UnsignedLong, AsGiven };

  /// "sinf", "sin", "__sinf", "__popcll"
  std::string cuda;
  /// "sin", "popcount"
  llvm::StringRef portable;
  Operands operands = Operands::AsGiven;
  /// A letter for each parameter: 'x' of the operands' type, 'i' an int, 'p' a pointer.
  llvm::StringRef parameters;
  /// CUDA returns an int, whatever the operands are: __popcll, ilogbf.
  bool returnsInt = false;
};

llvm::ArrayRef<MathFunction> mathFunctions();
const MathFunction *findMathFunction(llvm::StringRef cuda);

/// An intrinsic that is one of C's operators on operands of one type: __fadd_rn.
struct OperatorFunction {
  llvm::StringRef cuda;
  llvm::StringRef symbol;
  MathFunction::Operands operands = MathFunction::Operands::Float;
};

llvm::ArrayRef<OperatorFunction> operatorFunctions();
const OperatorFunction *findOperatorFunction(llvm::StringRef cuda);

/// An intrinsic that gives its operand another type: __float2int_rn, __int_as_float.
struct Conversion {
  /// Bits reinterprets. A float that an integer cannot hold saturates, and NaN gives 0.
  enum class Rounding { Bits, Nearest, TowardZero, Up, Down };

  std::string cuda;
  MathFunction::Operands from = MathFunction::Operands::Float;
  MathFunction::Operands to = MathFunction::Operands::Int;
  Rounding rounding = Rounding::Bits;
};

llvm::ArrayRef<Conversion> conversions();
const Conversion *findConversion(llvm::StringRef cuda);

/// The part of CUDA that a name or a header belongs to, as in "cuBLAS", "Thrust" or "textures";
/// empty for the core.
llvm::StringRef familyOf(llvm::StringRef nameOrHeader);

/// For a TODO: "cublasSgemm is part of cuBLAS, and has no translation to SYCL".
std::string noCounterpart(llvm::StringRef nameOrHeader, llvm::StringRef targetTitle);

} // namespace opencuda::migrate
