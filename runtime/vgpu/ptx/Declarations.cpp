// Registers, variables and functions.
#include "runtime/vgpu/ptx/Parser.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace opencuda::vgpu::ptx {
namespace {

constexpr std::size_t maxVariableBytes = std::size_t{1} << 40;
constexpr std::size_t maxInitialisedBytes = std::size_t{1} << 31;
constexpr std::size_t maxAlign = std::size_t{1} << 23;

std::optional<unsigned> vectorLengthNamed(std::string_view name) {
  if (name == "v2" || name == "v4" || name == "v8")
    return name[1] - '0';
  return std::nullopt;
}

} // namespace

void Parser::declare(std::string_view name, Operand operand) {
  if (!scopes_[scope_].names.emplace(name, std::move(operand)).second && name != "_")
    fail("'" + std::string(name) + "' is declared twice");
}

Parser::Attributes Parser::parseAttributes() {
  Attributes attributes;
  bool typed = false;
  // After `.ptr`, a space and an alignment describe what the parameter points to.
  bool pointer = false;
  while (token_.kind == TokenKind::Dotted) {
    const Token word = advance();
    if (const std::optional<Type> type = typeNamed(word.text)) {
      attributes.type = *type;
      typed = true;
    } else if (const std::optional<unsigned> length = vectorLengthNamed(word.text)) {
      attributes.vectorLength = *length;
    } else if (word.text == "align") {
      const std::uint64_t align = parseInteger();
      if (!std::has_single_bit(align) || align > maxAlign)
        fail("bad alignment " + std::to_string(align), word.line);
      if (!pointer)
        attributes.align = align;
    } else if (word.text == "attribute") {
      expect("(");
      attributes.managed = acceptDotted("managed");
      expect(")");
    } else if (word.text == "ptr") {
      pointer = true;
    } else if (!pointer || !spaceNamed(word.text)) {
      fail("'." + std::string(word.text) + "' is not supported in a declaration", word.line);
    }
  }
  if (!typed)
    failExpecting("a type");
  return attributes;
}

Operand Parser::makeRegister(const Attributes &attributes) {
  Operand vector{.kind = OperandKind::Vector};
  for (unsigned i = 0; i < attributes.vectorLength; ++i) {
    Operand element{.kind = OperandKind::Register, .index = unsigned(function_->registers.size())};
    function_->registers.push_back(attributes.type);
    if (attributes.vectorLength == 1)
      return element;
    vector.elements.push_back(element);
  }
  return vector;
}

void Parser::parseRegisters() {
  const Attributes attributes = parseAttributes();
  do {
    const std::string_view name = expect(TokenKind::Name, "a register name");
    if (accept("<")) {
      scopes_[scope_].ranges[name] = {attributes, parseLiteral().value};
      expect(">");
    } else {
      declare(name, makeRegister(attributes));
    }
  } while (accept(","));
  expect(";");
}

Operand Parser::parseVariable(Space space, const Attributes &attributes, bool external) {
  const std::size_t elementBytes = attributes.type.bytes() * attributes.vectorLength;
  Variable parsed{.space = space,
                  .elementBytes = elementBytes,
                  .align = std::max(attributes.align, elementBytes),
                  .external = external,
                  .managed = attributes.managed,
                  .line = token_.line};
  parsed.name = expect(TokenKind::Name, "a variable name");

  std::vector<std::size_t> extents;
  while (accept("[")) {
    extents.push_back(at("]") ? 0 : parseInteger());
    expect("]");
  }
  if (attributes.vectorLength > 1)
    extents.push_back(attributes.vectorLength);
  // strides[i] is the size of one item inside i + 1 pairs of braces.
  std::vector<std::size_t> strides(extents.size());
  parsed.bytes = attributes.type.bytes();
  for (std::size_t i = extents.size(); i-- > 0;) {
    strides[i] = parsed.bytes;
    if (__builtin_mul_overflow(parsed.bytes, extents[i], &parsed.bytes) ||
        parsed.bytes > maxVariableBytes)
      fail("'" + std::string(parsed.name) + "' is too large");
  }

  // A definition completes an earlier `.extern` declaration, or replaces a weak one, in place.
  const auto known = scopes_[scope_].names.find(parsed.name);
  const Variable *earlier = known == scopes_[scope_].names.end() ? nullptr : known->second.variable;
  const bool redeclared = earlier && (earlier->external || external || scope_ == 0);
  Variable &kept = redeclared ? *const_cast<Variable *>(earlier) : module_.variables.emplace_back();
  if (!redeclared)
    declare(parsed.name, {.kind = OperandKind::Variable, .variable = &kept});
  const bool counts = external ? !redeclared : scope_ != 0 || define(parsed.name);
  Variable &variable = counts ? kept = std::move(parsed) : parsed;

  if (accept("=")) {
    if (space != Space::Global && space != Space::Const)
      fail("only .global and .const variables can have an initialiser");
    const std::size_t end = parseInitialiser(variable, attributes.type, strides, 0);
    if (variable.bytes == 0)
      variable.bytes = end;
    if (end > variable.bytes)
      fail("too many initial values for '" + std::string(variable.name) + "'");
  }
  return {.kind = OperandKind::Variable, .variable = &kept};
}

void Parser::parseVariables(Space space, bool external) {
  const Attributes attributes = parseAttributes();
  do
    parseVariable(space, attributes, external);
  while (accept(","));
  expect(";");
}

/// Returns the offset after the last item.
std::size_t Parser::parseInitialiser(Variable &variable, Type type,
                                     std::span<const std::size_t> strides, std::size_t offset) {
  if (strides.empty() || !accept("{")) {
    parseInitialValue(variable, type, offset);
    return offset + type.bytes();
  }
  const Nesting nesting(*this);
  while (more() && !at("}")) {
    const std::size_t padded = at("{") ? offset + strides.front() : offset;
    offset = std::max(padded, parseInitialiser(variable, type, strides.subspan(1), offset));
    if (!accept(","))
      break;
  }
  expect("}");
  return offset;
}

void Parser::parseInitialValue(Variable &variable, Type type, std::size_t offset) {
  Operand value;
  unsigned shift = 0;
  bool masked = false;
  if (token_.kind != TokenKind::Name) {
    value = parseConstant();
    if (accept("(")) {
      shift = std::countr_zero(value.value) % 64;
      masked = true;
      if (token_.kind != TokenKind::Name)
        value = parseConstant();
    }
  }
  if (token_.kind == TokenKind::Name) {
    // The generic address of a .global or .const variable is its own.
    const bool generic = token_.text == "generic" && !lookUp("generic");
    if (generic) {
      advance();
      expect("(");
    }
    value = parseNamed();
    if (generic)
      expect(")");
    if (at("+") || at("-"))
      value.value += parseInteger();
    const bool placed = value.variable && (value.variable->space == Space::Global ||
                                           value.variable->space == Space::Const);
    if (!placed && !value.function)
      fail("an initialiser can name only a declared .global or .const variable or function");
    variable.relocations.push_back({offset, std::min(type.bytes(), 8U), shift, value});
    value = {.kind = OperandKind::Integer};
  }
  if (masked)
    expect(")");

  const std::optional<std::uint64_t> bits = literalBits(value, type);
  if (!bits || offset > maxInitialisedBytes)
    return fail("bad initial value for '" + std::string(variable.name) + "'");
  const std::uint64_t shifted = *bits >> shift;
  variable.initial.resize(std::max(variable.initial.size(), offset + type.bytes()));
  std::memcpy(&variable.initial[offset], &shifted, std::min(type.bytes(), 8U));
}

std::vector<Operand> Parser::parseParameters() {
  std::vector<Operand> parameters;
  if (!accept("(") || accept(")"))
    return parameters;
  do {
    if (acceptDotted("param")) {
      parameters.push_back(parseVariable(Space::Param, parseAttributes(), false));
    } else if (!function_->kernel && acceptDotted("reg")) {
      parameters.push_back(makeRegister(parseAttributes()));
      declare(expect(TokenKind::Name, "a parameter name"), parameters.back());
    } else {
      failExpecting("a parameter");
    }
  } while (accept(","));
  expect(")");
  return parameters;
}

void Parser::parseFunctionDirectives(Function &function) {
  constexpr std::string_view known[] = {
      "maxntid",        "reqntid",           "maxnreg",         "minnctapersm",
      "maxnctapersm",   "noreturn",          "explicitcluster", "reqnctapercluster",
      "maxclusterrank", "blocksareclusters", "abi_preserve",    "abi_preserve_control",
      "local_maxnreg"};
  while (token_.kind == TokenKind::Dotted) {
    if (acceptDotted("pragma")) {
      skipPast(";");
      continue;
    }
    if (std::ranges::find(known, token_.text) == std::end(known))
      return;
    std::vector<unsigned> &values = function.directives[advance().text];
    if (token_.kind != TokenKind::Number)
      continue;
    do
      values.push_back(parseCount());
    while (accept(","));
  }
}

Function &Parser::functionNamed(std::string_view name) {
  const auto [entry, added] = scopes_.front().names.try_emplace(name);
  if (!added && entry->second.function)
    return module_.functions[entry->second.function->index];
  if (!added)
    fail("'" + std::string(name) + "' is declared twice");
  Function &function = module_.functions.emplace_back();
  function.name = name;
  function.index = module_.functions.size() - 1;
  entry->second = {.kind = OperandKind::Function, .function = &function};
  return function;
}

void Parser::parseFunction(bool kernel) {
  Function parsed{.kernel = kernel, .line = token_.line};
  function_ = &parsed;
  source_ = {};
  openScope();
  if (!kernel)
    parsed.results = parseParameters();
  Function &function = functionNamed(expect(TokenKind::Name, "a function name"));
  parsed.name = function.name;
  parsed.index = function.index;
  parsed.parameters = parseParameters();
  parseFunctionDirectives(parsed);

  parsed.defined = at("{");
  const bool counts = parsed.defined ? define(function.name) : !function.defined;
  if (parsed.defined) {
    parseBlock();
    resolveLabels();
  } else if (token_.kind != TokenKind::Dotted && more()) {
    expect(";");
  }
  if (counts)
    function = std::move(parsed);
  function_ = nullptr;
  scopes_.resize(1);
  scope_ = 0;
}

} // namespace opencuda::vgpu::ptx
