// What evaluating an expression changes, which decides where order and references matter.
#include "driver/migrate/analysis/tree/Linker.h"

namespace opencuda::migrate::device {
namespace {

using Kind = Expression::Kind;

constexpr uint64_t largestCopy = 32;

bool isPrivate(const Variable *variable) { return variable && variable->space == Space::Private; }

bool isPointee(const Expression &place, const Variable &pointer) {
  return place.kind == Kind::Dereference && place.operands[0].variable == &pointer;
}

bool liesInPointee(const Expression &place, const Variable &pointer) {
  if (place.kind == Kind::Member || (place.kind == Kind::Index && isArray(place.operands[0].type)))
    return liesInPointee(place.operands[0], pointer);
  return isPointee(place, pointer);
}

/// Whether the function does nothing with the pointer but read what it points to.
bool onlyReads(const Function &function, const Variable &pointer) {
  int otherUses = 0;
  forEachExpression(function.body, [&](const Expression &each) {
    const Expression *addressed = addressedBy(each);
    otherUses += each.variable == &pointer || (addressed && liesInPointee(*addressed, pointer));
    otherUses -= isPointee(each, pointer);
  });
  return otherUses == 0;
}

void passByValue(Function &function, Variable &reference) {
  const Type referent = reference.type.element();
  if (isArray(referent) || referent.kind == Type::Kind::Void || sizeOf(referent) > largestCopy ||
      !onlyReads(function, reference))
    return;
  reference.type = unqualified(referent);
  reference.isRestrict = false;
  forEachExpression(function.body, [&](Expression &each) {
    if (!isPointee(each, reference))
      return;
    const Span place = each.place;
    each = makeVariable(reference);
    each.place = place;
  });
}

} // namespace

const Expression *addressedBy(const Expression &expression) {
  const bool decays = expression.kind == Kind::Cast && isArray(expression.operands[0].type);
  return decays || expression.kind == Kind::AddressOf ? expression.operands.data() : nullptr;
}

bool Linker::changesMemory(const Expression &node) const {
  if (isWrite(node))
    return !isPrivate(variableAt(node.operands[0]));
  if (node.kind == Kind::Call)
    return !pure_.contains(node.function);
  if (node.kind != Kind::Intrinsic)
    return node.kind == Kind::Unsupported || (node.type.isVolatile && isPlace(node));
  const llvm::StringRef name = node.text;
  return name == "printf" || name.starts_with("__sync") ||
         (node.type.kind == Type::Kind::Void && name != "assert") ||
         llvm::any_of(node.operands, [](const Expression &operand) {
           return isPointer(operand.type) && !operand.type.element().isConst;
         });
}

bool Linker::hasEffects(const Expression &root) const {
  return anyExpression(
      root, [&](const Expression &each) { return isWrite(each) || changesMemory(each); });
}

void Linker::noteAddressesIn(const Expression &root) {
  forEachExpression(root, [&](const Expression &each) {
    if (const Expression *place = addressedBy(each))
      addressed_.insert(variableAt(*place));
  });
}

bool Linker::affects(const Expression &writer, const Expression &reader) const {
  const auto isMemory = [&](const Variable *variable) {
    return !isPrivate(variable) || addressed_.contains(variable);
  };
  const bool readsMemory = anyExpression(reader, [&](const Expression &each) {
    return each.kind == Kind::Call || changesMemory(each) ||
           (isPlace(each) && isMemory(variableAt(each)));
  });
  return anyExpression(writer, [&](const Expression &each) {
    if (!isWrite(each))
      return readsMemory && changesMemory(each);
    const Variable *written = variableAt(each.operands[0]);
    if (isMemory(written))
      return readsMemory;
    return anyExpression(reader, [&](const Expression &read) { return read.variable == written; });
  });
}

void Linker::settle(Function &function, llvm::ArrayRef<Variable *> references) {
  if (anyExpression(function.body, [&](const Expression &each) { return changesMemory(each); }))
    return;
  pure_.insert(&function);
  for (Variable *reference : references)
    passByValue(function, *reference);
}

} // namespace opencuda::migrate::device
