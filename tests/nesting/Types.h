// The types of the generated variables, and the operators that reduce them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace opencuda::nesting {

/// In order: each family has the reduction operators of those after it.
enum class Family { Integer, Real, Complex, Structure, Object };

/// Every type holds one whole number, which is all that the model knows of it. A complex number or
/// a structure holds multiples of it too, and reads as a wrong number if they disagree.
struct Type {
  const char *name;
  Family family;
  /// The type itself, or that of a complex number's parts or a structure's fields.
  const char *element;
  /// How many low bits of the number are compared.
  int bits = 24;
  int fields = 0;
  /// If not 0, a misaligned structure reads as a wrong number.
  int alignment = 0;

  bool isScalar() const { return family < Family::Structure; }
  /// Defines the type N, the initialiser N_OF(number), makeN(number) and valueOfN(variable). A
  /// structure or object also gets addN(a, b), and the reduction `merge` that calls it.
  std::string definition() const;
};

/// What the default constructor gives an object.
constexpr int constructedValue = 7;

std::span<const Type> allTypes();

/// One iteration contributes `rare` to a reduction, and all the others `common`. These keep every
/// result exact, whatever the order.
struct Operator {
  const char *name;
  Family lastFamily;
  int64_t (*apply)(int64_t, int64_t);
  int64_t identity;
  int rare;
  int common;
};

/// The first is `+`.
std::span<const Operator> allOperators();

} // namespace opencuda::nesting
