// Prints expressions, without the casts that C makes by itself.
#pragma once

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/opencl/kernels/Scope.h"

namespace opencuda::migrate::opencl {

class ExpressionPrinter {
public:
  explicit ExpressionPrinter(FunctionScope &scope) : scope_(scope) {}

  /// For a statement of its own.
  std::string effect(const device::Expression &expression);
  std::string condition(const device::Expression &expression);
  /// For where C converts it to its type: an argument, or what is assigned or returned.
  std::string value(const device::Expression &expression);
  std::string initialiser(const device::Expression &expression);
  /// For where nothing converts it but the promotions: in a switch, or after printf's format.
  std::string promoted(const device::Expression &expression);

private:
  /// What must be as in CUDA, from the most to the least.
  enum class Need {
    /// The very type, which chooses an overload.
    Overload,
    /// The type after C's promotions.
    Type,
    Value,
    /// The value, if it is a valid index.
    Index,
    LowBits,
  };
  struct Code {
    std::string text;
    device::Precedence precedence = device::Precedence::Postfix;
    /// The source has parentheses here, which stay if it is an operand.
    bool isGrouped = false;

    /// In parentheses if it binds less tightly than that.
    std::string operand(device::Precedence least) const;
    std::string argument() const;
  };

  Code print(const device::Expression &expression, Need need = Need::Type);
  Code printBare(const device::Expression &expression, Need need);
  Code converted(const device::Expression &expression);
  Code tested(const device::Expression &expression);
  Code offset(const device::Expression &expression);
  Code castTo(const device::Type &type, const Spaces &spaces, const Code &code);

  // Operators.cpp
  Code unary(const device::Expression &expression, Need need);
  Code binary(const device::Expression &expression, Need need);
  Code compareAcrossSpaces(const device::Expression &expression);
  Code shift(const device::Expression &expression, Need need);
  Code assignment(const device::Expression &expression);
  Code conditional(const device::Expression &expression, Need need);
  Code cast(const device::Expression &expression);
  std::pair<Code, Code> balanced(const device::Expression &left, const device::Expression &right,
                                 Need need);
  static Need needOfOperands(const device::Expression &operation, Need need);
  static Code join(const Code &left, const std::string &symbol, const Code &right);

  std::optional<Code> pointerBehind(const device::Expression &place);
  Code member(const device::Expression &expression);
  Code addressOf(const device::Expression &expression);
  Code aggregate(const device::Expression &expression);
  Code call(const device::Expression &expression);
  Code intrinsic(const device::Expression &expression);
  Code printfCall(const device::Expression &expression);
  Code untranslated(const device::Expression &expression, const std::string &subject,
                    const std::string &message);

  FunctionScope &scope_;
};

/// What is implicitly made an int, from a smaller type; else the expression itself.
const device::Expression &beforePromotion(const device::Expression &expression
                                          [[clang::lifetimebound]]);

/// What an implicit cast converts, if C makes that conversion too; else the expression itself.
const device::Expression &beforeConversion(const device::Expression &expression
                                           [[clang::lifetimebound]]);

} // namespace opencuda::migrate::opencl
