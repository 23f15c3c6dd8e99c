#include "runtime/vgpu/jit/Emitter.h"

#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {

using ptx::Operand;
using ptx::OperandKind;

Emitter::Emitter(Machine &machine, const ptx::Instruction &instruction)
    : machine(machine), ir(machine.builder()), instruction(instruction) {
  for (unsigned i = 0; i < instruction.modifiers.size(); ++i)
    if (const std::optional<ptx::Type> type = ptx::typeNamed(instruction.modifiers[i]))
      types_.emplace_back(*type, i);
}

Value *Emitter::refuse(const std::string &reason, ptx::Type type) {
  machine.refuse(reason);
  return llvm::Constant::getNullValue(valueType(type));
}

void Emitter::checkAllUsed() {
  for (unsigned i = 0; i < instruction.modifiers.size(); ++i)
    if (!usedModifiers_[i])
      refuse("'." + std::string(instruction.modifiers[i]) + "' is not implemented for it");
  if (usedOperands_.count() != operandCount())
    refuse("it has too many operands");
}

bool Emitter::has(std::string_view modifier) { return oneOf({modifier}).has_value(); }

std::optional<unsigned> Emitter::oneOf(llvm::ArrayRef<std::string_view> choices) {
  for (unsigned i = 0; i < instruction.modifiers.size(); ++i)
    if (const auto *found = llvm::find(choices, instruction.modifiers[i]); found != choices.end()) {
      usedModifiers_[i] = true;
      return found - choices.begin();
    }
  return std::nullopt;
}

unsigned Emitter::choose(llvm::ArrayRef<std::string_view> choices) {
  if (const std::optional<unsigned> choice = oneOf(choices))
    return *choice;
  std::string list;
  for (const std::string_view choice : choices)
    list.append(list.empty() ? "." : ", .").append(choice);
  refuse("it is implemented only with " + list);
  return 0;
}

void Emitter::ignore(llvm::ArrayRef<std::string_view> modifiers) {
  for (unsigned i = 0; i < instruction.modifiers.size(); ++i)
    for (const std::string_view ignored : modifiers)
      if (ignored.ends_with("::") ? instruction.modifiers[i].starts_with(ignored)
                                  : instruction.modifiers[i] == ignored)
        usedModifiers_[i] = true;
}

ptx::Type Emitter::type(unsigned position) {
  if (position >= types_.size()) {
    refuse("a type is missing or not implemented");
    return ptx::b32;
  }
  usedModifiers_[types_[position].second] = true;
  return types_[position].first;
}

ptx::Space Emitter::space(unsigned position) {
  for (unsigned i = 0; i < instruction.modifiers.size(); ++i)
    if (const auto space = ptx::spaceNamed(instruction.modifiers[i]); space && position-- == 0) {
      usedModifiers_[i] = true;
      return *space;
    }
  return ptx::Space::Generic;
}

unsigned Emitter::vectorLength() {
  const std::optional<unsigned> choice = oneOf({"v2", "v4", "v8"});
  return choice ? 2 << *choice : 1;
}

const Operand &Emitter::operand(unsigned position) {
  if (position >= operandCount()) {
    static const Operand missing;
    refuse("an operand is missing");
    return missing;
  }
  usedOperands_[position] = true;
  return instruction.operands[position];
}

Value *Emitter::readBits(const Operand &operand, ptx::Type type) {
  const unsigned bits = type.totalBits();
  switch (operand.kind) {
  case OperandKind::Register:
    if (!operand.selector.empty())
      break;
    if (operand.value != 0)
      return ir.CreateAdd(resize(machine.readRegister(operand.index), bits),
                          constant(bits, operand.value));
    return machine.readRegister(operand.index);
  case OperandKind::Special:
    return readSpecialRegister(*this, operand);
  case OperandKind::Variable:
    return ir.CreateAdd(machine.addressOf(*operand.variable), constant(64, operand.value));
  case OperandKind::Function:
    return machine.addressOf(*operand.function);
  case OperandKind::Vector: {
    const unsigned count = operand.elements.size();
    if (count == 0 || bits % count != 0)
      break;
    Values elements;
    for (const Operand &element : operand.elements)
      elements.push_back(read(element, {ptx::TypeKind::Bits, bits / count}));
    return join(elements);
  }
  default:
    if (const std::optional<std::uint64_t> literal = ptx::literalBits(operand, type))
      return constant(bits, type == ptx::pred ? *literal != 0 : *literal);
  }
  return refuse("an operand cannot be read");
}

Value *Emitter::read(const Operand &operand, ptx::Type type) {
  Value *bits = resize(readBits(operand, type), type.totalBits(), type.isSigned());
  if (operand.negated && type != ptx::pred)
    refuse("only a predicate can be negated");
  return fromBits(operand.negated ? ir.CreateNot(bits) : bits, type);
}

Values Emitter::readVector(unsigned position, ptx::Type type, unsigned count) {
  const Operand &vector = operand(position);
  if (vector.kind != OperandKind::Vector && count == 1)
    return {read(vector, type)};
  if (vector.kind != OperandKind::Vector || vector.elements.size() != count)
    return Values(count, refuse("a vector operand has the wrong length", type));
  Values elements;
  for (const Operand &element : vector.elements)
    elements.push_back(read(element, type));
  return elements;
}

std::uint64_t Emitter::immediate(unsigned position) {
  if (operand(position).kind == OperandKind::Integer)
    return operand(position).value;
  refuse("an operand must be a constant");
  return 0;
}

Access Emitter::access(unsigned position, ptx::Space space) {
  const Operand &address = operand(position);
  if (address.kind != OperandKind::Address || address.elements.size() != 1)
    return {.address = refuse("an address is malformed", ptx::b64)};
  const Operand &base = address.elements.front();
  // A variable's name means the variable, whether or not the instruction names its space.
  if (base.variable && space == ptx::Space::Generic)
    space = base.variable->space;
  if (base.variable && space != base.variable->space)
    refuse("'" + std::string(base.variable->name) + "' is in another state space");
  if (base.variable)
    return {.space = space, .variable = base.variable, .offset = address.value};
  Value *start = read(base, ptx::b64);
  return {.space = space,
          .address = address.value ? ir.CreateAdd(start, constant(64, address.value)) : start};
}

void Emitter::write(const Operand &operand, Value *value, ptx::Type type) {
  if (operand.kind == OperandKind::Sink)
    return;
  const unsigned count = operand.elements.size();
  if (operand.kind == OperandKind::Vector && count != 0 && widthOf(value) % count == 0) {
    for (const auto &[element, part] : llvm::zip(operand.elements, split(value, count)))
      write(element, part);
  } else if (operand.kind == OperandKind::Register && operand.selector.empty()) {
    const unsigned bits = machine.registerType(operand.index).totalBits();
    machine.writeRegister(operand.index, resize(bitsOf(value), bits, type.isSigned()));
  } else {
    refuse("an operand cannot be written");
  }
}

void Emitter::writePair(Value *first, Value *second) {
  const Operand &pair = operand(0);
  if (pair.kind != OperandKind::Pair)
    return write(first);
  write(pair.elements[0], first);
  write(pair.elements[1], second);
}

void Emitter::writeVector(llvm::ArrayRef<Value *> elements, ptx::Type type) {
  const Operand &vector = operand(0);
  if (vector.kind == OperandKind::Vector && vector.elements.size() == elements.size()) {
    for (const auto &[target, element] : llvm::zip(vector.elements, elements))
      write(target, element, type);
  } else if (elements.size() == 1) {
    write(elements.front(), type);
  } else if (vector.kind != OperandKind::Sink) {
    refuse("a vector operand has the wrong length");
  }
}

llvm::Type *Emitter::valueType(ptx::Type type) {
  if (type == ptx::f32 || type == ptx::f64)
    return machine.lanesOf(type == ptx::f32 ? ir.getFloatTy() : ir.getDoubleTy());
  return intType(type.totalBits());
}

Value *Emitter::constant(unsigned bits, std::uint64_t value) {
  return llvm::ConstantInt::get(intType(bits), llvm::APInt(64, value).zextOrTrunc(bits));
}

Value *Emitter::constant(Value *like, std::int64_t value) {
  return llvm::ConstantInt::get(like->getType(), llvm::APInt(64, value).sextOrTrunc(widthOf(like)));
}

Value *Emitter::resize(Value *integer, unsigned bits, bool isSigned) {
  return ir.CreateIntCast(integer, intType(bits), isSigned);
}

Values Emitter::split(Value *packed, unsigned count) {
  const unsigned bits = widthOf(packed) / count;
  Value *whole = bitsOf(packed);
  Values elements;
  for (unsigned i = 0; i < count; ++i)
    elements.push_back(resize(i ? ir.CreateLShr(whole, i * bits) : whole, bits));
  return elements;
}

Value *Emitter::join(llvm::ArrayRef<Value *> elements) {
  const unsigned bits = widthOf(elements.front());
  Value *whole = nullptr;
  for (unsigned i = 0; i < elements.size(); ++i) {
    Value *part = resize(bitsOf(elements[i]), bits * elements.size());
    whole = i ? ir.CreateOr(whole, ir.CreateShl(part, i * bits)) : part;
  }
  return whole;
}

void Emitter::mapElements(unsigned arity, llvm::function_ref<Value *(const Values &)> operation) {
  const ptx::Type packed = type();
  llvm::SmallVector<Values, 2> arguments(packed.count);
  for (unsigned position = 1; position <= arity; ++position) {
    Value *whole = read(position);
    const Values parts = packed.count == 1 ? Values{whole} : split(whole, packed.count);
    for (unsigned i = 0; i < packed.count; ++i)
      arguments[i].push_back(fromBits(parts[i], packed.element()));
  }
  Values results;
  for (const Values &element : arguments)
    results.push_back(operation(element));
  write(join(results), packed);
}

} // namespace opencuda::vgpu::jit
