// Operands and constant expressions.
#include "runtime/vgpu/ptx/Parser.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

namespace opencuda::vgpu::ptx {
namespace {

using Int = std::int64_t;
using Bits = std::uint64_t;

struct BinaryOperator {
  std::string_view spelling;
  int precedence;
  Bits (*apply)(Bits, Bits);
};

constexpr BinaryOperator binaryOperators[] = {
    {"*", 10, [](Bits a, Bits b) { return a * b; }},
    {"/", 10, [](Bits a, Bits b) { return Int(b) == -1 ? -a : Bits(Int(a) / Int(b)); }},
    {"%", 10, [](Bits a, Bits b) { return a % b; }},
    {"+", 9, [](Bits a, Bits b) { return a + b; }},
    {"-", 9, [](Bits a, Bits b) { return a - b; }},
    {"<<", 8, [](Bits a, Bits b) { return a << (b % 64); }},
    {">>", 8, [](Bits a, Bits b) { return Bits(Int(a) >> (b % 64)); }},
    {"<", 7, [](Bits a, Bits b) { return Bits(Int(a) < Int(b)); }},
    {">", 7, [](Bits a, Bits b) { return Bits(Int(a) > Int(b)); }},
    {"<=", 7, [](Bits a, Bits b) { return Bits(Int(a) <= Int(b)); }},
    {">=", 7, [](Bits a, Bits b) { return Bits(Int(a) >= Int(b)); }},
    {"==", 6, [](Bits a, Bits b) { return Bits(a == b); }},
    {"!=", 6, [](Bits a, Bits b) { return Bits(a != b); }},
    {"&", 5, [](Bits a, Bits b) { return a & b; }},
    {"^", 4, [](Bits a, Bits b) { return a ^ b; }},
    {"|", 3, [](Bits a, Bits b) { return a | b; }},
    {"&&", 2, [](Bits a, Bits b) { return Bits(a && b); }},
    {"||", 1, [](Bits a, Bits b) { return Bits(a || b); }},
};

Operand integer(Bits value) { return {.kind = OperandKind::Integer, .value = value}; }

template <typename T, typename... Base>
std::optional<T> readWhole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size())
    return std::nullopt;
  return value;
}

std::optional<Operand> readLiteral(std::string_view text) {
  const char prefix = text.size() > 2 && text[0] == '0' ? char(text[1] | 0x20) : '\0';
  OperandKind kind = OperandKind::Integer;
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b' || prefix == 'f' || prefix == 'd') {
    text.remove_prefix(2);
    base = prefix == 'b' ? 2 : 16;
    if (prefix == 'f' || prefix == 'd')
      kind = prefix == 'f' ? OperandKind::Float32 : OperandKind::Float64;
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    if (const auto value = readWhole<double>(text))
      return Operand{.kind = OperandKind::Float64, .value = std::bit_cast<Bits>(*value)};
    return std::nullopt;
  }
  if (text.ends_with('U'))
    text.remove_suffix(1);
  if (const auto value = readWhole<Bits>(text, base))
    return Operand{.kind = kind, .value = *value};
  return std::nullopt;
}

} // namespace

std::optional<Bits> literalBits(const Operand &literal, Type type) {
  double number = 0;
  switch (literal.kind) {
  case OperandKind::Integer:
    if (!type.isFloat() || type.count > 1 || literal.value == 0)
      return literal.value;
    number = double(Int(literal.value));
    break;
  case OperandKind::Float32:
    if (type.bits == 32 && type.count == 1)
      return literal.value;
    number = std::bit_cast<float>(std::uint32_t(literal.value));
    break;
  case OperandKind::Float64:
    if (type.bits == 64)
      return literal.value;
    number = std::bit_cast<double>(literal.value);
    break;
  default:
    return std::nullopt;
  }
  if (type == f32 || type == b32)
    return std::bit_cast<std::uint32_t>(float(number));
  if (type == f64)
    return std::bit_cast<Bits>(number);
  return std::nullopt;
}

const Operand *Parser::lookUp(std::string_view name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  for (unsigned index = scope_;; index = scopes_[index].parent) {
    Scope &scope = scopes_[index];
    if (const auto found = scope.names.find(name); found != scope.names.end())
      return &found->second;
    // The stem of a range may itself end in a digit.
    for (std::size_t split = digits; split < name.size() && !scope.ranges.empty(); ++split) {
      const auto range = scope.ranges.find(name.substr(0, split));
      if (range != scope.ranges.end() &&
          readWhole<Bits>(name.substr(split)).value_or(-1) < range->second.count)
        return &(scope.names[name] = makeRegister(range->second.attributes));
    }
    if (index == 0)
      return nullptr;
  }
}

Operand Parser::parseOperand() {
  Operand first = parseSingleOperand();
  if (!accept("|"))
    return first;
  return {.kind = OperandKind::Pair, .elements = {std::move(first), parseSingleOperand()}};
}

Operand Parser::parseSingleOperand() {
  const Nesting nesting(*this);
  if (accept("{"))
    return parseSequence(OperandKind::Vector, "}");
  if (inCall_ && accept("("))
    return parseSequence(OperandKind::List, ")");
  if (accept("["))
    return parseAddress();
  if (accept("!")) {
    Operand operand = parseSingleOperand();
    operand.negated = !operand.negated;
    return operand;
  }
  if (token_.kind != TokenKind::Name || token_.text == "WARP_SZ")
    return parseConstant();

  Operand operand = parseNamed();
  if (operand.variable && accept("[")) {
    operand.value = parseInteger() * operand.variable->elementBytes;
    expect("]");
  }
  if ((operand.variable || operand.kind == OperandKind::Register) && (at("+") || at("-")))
    operand.value += parseInteger();
  return operand;
}

Operand Parser::parseSequence(OperandKind kind, std::string_view close) {
  Operand sequence{.kind = kind};
  if (accept(close))
    return sequence;
  sequence.elements.reserve(3);
  do
    sequence.elements.push_back(parseOperand());
  while (accept(","));
  expect(close);
  return sequence;
}

Operand Parser::parseAddress() {
  Operand address = parseSequence(OperandKind::Address, "]");
  if (address.elements.empty())
    fail("an address is empty");
  else
    address.value = std::exchange(address.elements.front().value, 0);
  return address;
}

Operand Parser::parseNamed() {
  const unsigned line = token_.line;
  const std::string_view name = expect(TokenKind::Name, "a name");
  if (name == "_")
    return {};
  const Operand *known = lookUp(name);
  // A label of an outer scope may yet be hidden by one further on in this scope.
  Operand operand =
      known && known->kind != OperandKind::Label
          ? *known
          : Operand{.kind = OperandKind::Special, .index = scope_, .value = line, .name = name};
  if (token_.kind != TokenKind::Dotted)
    return operand;

  const std::string_view selector = advance().text;
  if (operand.kind != OperandKind::Vector) {
    operand.selector = selector;
    return operand;
  }
  const std::size_t element =
      std::min(std::string_view("xyzw").find(selector), std::string_view("rgba").find(selector));
  if (selector.size() == 1 && element < operand.elements.size())
    return operand.elements[element];
  fail("'" + std::string(name) + "' has no element '" + std::string(selector) + "'", line);
  return {};
}

Operand Parser::parseConstant(int minPrecedence) {
  Operand left = parseUnary();
  while (!at(",")) {
    const auto *op = std::ranges::find_if(
        binaryOperators, [&](const BinaryOperator &row) { return at(row.spelling); });
    if (op == std::end(binaryOperators) || op->precedence <= minPrecedence)
      break;
    advance();
    const Operand right = parseConstant(op->precedence);
    if (left.kind != OperandKind::Integer || right.kind != OperandKind::Integer)
      fail("only integers are supported in constant expressions");
    else if (right.value == 0 && (op->spelling == "/" || op->spelling == "%"))
      fail("division by zero");
    else
      left.value = op->apply(left.value, right.value);
  }
  return left;
}

Operand Parser::parseUnary() {
  const Nesting nesting(*this);
  if (accept("(")) {
    Operand inner = parseConstant();
    expect(")");
    return inner;
  }
  if (accept("+"))
    return parseUnary();
  if (accept("~"))
    return integer(~parseUnary().value);
  if (accept("!"))
    return integer(parseUnary().value == 0);
  if (!accept("-"))
    return parseLiteral();
  Operand operand = parseUnary();
  if (operand.kind == OperandKind::Integer)
    return integer(-operand.value);
  operand.value ^= Bits{1} << (operand.kind == OperandKind::Float32 ? 31 : 63);
  return operand;
}

Operand Parser::parseLiteral() {
  if (token_.kind == TokenKind::Name && token_.text == "WARP_SZ") {
    advance();
    return integer(32);
  }
  const unsigned line = token_.line;
  const std::string_view text = expect(TokenKind::Number, "an operand");
  if (std::optional<Operand> literal = readLiteral(text))
    return *literal;
  fail("'" + std::string(text) + "' is not a number", line);
  return integer(0);
}

Bits Parser::parseInteger() {
  const Operand constant = parseConstant();
  if (constant.kind != OperandKind::Integer)
    fail("expected an integer");
  return constant.value;
}

unsigned Parser::parseCount() {
  const Operand literal = parseLiteral();
  if (literal.kind != OperandKind::Integer || literal.value >> 32)
    fail("expected a 32-bit integer");
  return literal.value;
}

} // namespace opencuda::vgpu::ptx
