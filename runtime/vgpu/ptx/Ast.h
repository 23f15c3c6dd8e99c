// A parsed PTX module, with every name resolved. Its string views point into Module::text.
#pragma once

#include "runtime/vgpu/ptx/Type.h"
#include "targets/Arch.h"
#include "targets/Version.h"

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace opencuda::vgpu::ptx {

struct Function;
struct Variable;

enum class OperandKind : unsigned char {
  /// `index` is into Function::registers.
  Register,
  /// A name such as %tid that the module does not declare.
  Special,
  /// `value` is the literal: two's complement, or the bits of a float or of a double.
  Integer,
  Float32,
  Float64,
  /// The address of `variable` or `function`, plus `value`.
  Variable,
  Function,
  /// `index` is into Function::labels.
  Label,
  /// `_`
  Sink,
  /// `[elements[0] + value]`; texture instructions have further elements.
  Address,
  /// `{a, b}`, `(a, b)` and `a|b`
  Vector,
  List,
  Pair,
};

struct Operand {
  OperandKind kind = OperandKind::Sink;
  /// `!p`
  bool negated = false;
  unsigned index = 0;
  std::uint64_t value = 0;
  std::string_view name;
  /// The `x` of `%tid.x`, or the `b0` of a video instruction's register.
  std::string_view selector;
  const Variable *variable = nullptr;
  const Function *function = nullptr;
  std::vector<Operand> elements;
};

/// From `.loc`; line 0 where there is none.
struct SourcePosition {
  unsigned file = 0;
  unsigned line = 0;
};

struct Instruction {
  /// Empty for the place of a label, which is then the only operand.
  std::string_view opcode;
  /// Without their dots, in order, types included.
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  unsigned line = 0;
  SourcePosition source;

  bool isLabel() const { return opcode.empty(); }
  /// "ld.global.f32"
  std::string name() const;
};

/// A place in an initialiser that holds an address.
struct Relocation {
  std::size_t offset = 0;
  unsigned bytes = 0;
  /// The address is shifted right by this many bits first, as `0xFF00(name)` asks.
  unsigned shift = 0;
  Operand target;
};

struct Variable {
  std::string_view name;
  Space space = Space::Global;
  /// 0 for an array of unknown size.
  std::size_t bytes = 0;
  std::size_t elementBytes = 1;
  std::size_t align = 1;
  bool external = false;
  bool managed = false;
  /// May be shorter than the variable; the rest is zero.
  std::string initial;
  std::vector<Relocation> relocations;
  unsigned line = 0;
};

struct Label {
  /// Of a `.branchtargets` list.
  std::vector<Operand> targets;
};

struct Function {
  std::string_view name;
  /// Its place in Module::functions.
  unsigned index = 0;
  bool kernel = false;
  bool defined = false;
  /// Each is a Variable operand, or for `.reg` parameters a Register or a Vector of them.
  std::vector<Operand> results;
  std::vector<Operand> parameters;
  /// Performance directives such as `.maxntid`, by name without the dot.
  std::map<std::string_view, std::vector<unsigned>> directives;

  /// Only those that are used. Each element of a vector register is a register of its own.
  std::vector<Type> registers;
  std::vector<Label> labels;
  std::vector<Instruction> body;
  unsigned line = 0;
};

struct Module {
  std::string text;
  targets::PtxVersion version;
  targets::Arch target;
  std::deque<Function> functions;
  /// Of every scope.
  std::deque<Variable> variables;
  /// From `.file`.
  std::map<unsigned, std::string_view> files;

  /// "PTX line 12", with ", kernel.cu:7" where `.loc` says so. It searches the whole module.
  std::string describeLine(unsigned line) const;
};

/// The bits of a literal as a value of `type`; nothing if it is no literal or cannot be one.
std::optional<std::uint64_t> literalBits(const Operand &literal, Type type);

/// Calls `visit` on `operand` and on everything nested in it.
template <typename OperandT, typename Visit> void forEachOperand(OperandT &operand, Visit &&visit) {
  visit(operand);
  for (OperandT &element : operand.elements)
    forEachOperand(element, visit);
}

} // namespace opencuda::vgpu::ptx
