// What evaluating an expression changes, which decides where order and references matter.
#include "tools/migrate/analysis/tree/Linker.h"

namespace opencuda::migrate::device {
namespace {

using Kind = Expression::Kind;

constexpr uint64_t largestCopy = 32;

bool isPrivate(const Variable *variable) { return variable && variable->space == Space::Private; }

bool isPointee(const Expression &place, const Variable &pointer) {
  return place.kind == Kind::Dereference && place.operands[0].variable == &pointer;
}

bool liesInPointee(const Expression &place, const Variable &pointer) {
  return isPart(place) ? liesInPointee(place.operands[0], pointer) : isPointee(place, pointer);
}

/// Whether the function does nothing with the pointer but read what it points to.
bool onlyReads(const Function &function, const Variable &pointer) {
  int otherUses = 0;
  forEachExpression(function.body, [&](const Expression &each) {
    const Expression *exposed = exposedBy(each);
    otherUses += each.variable == &pointer || (exposed && liesInPointee(*exposed, pointer));
    otherUses -= isPointee(each, pointer);
  });
  return otherUses == 0;
}

bool isConstPointer(const Variable &parameter) {
  return isPointer(parameter.type) && parameter.type.element().isConst;
}

bool isReassigned(const Function &function, const Variable &variable) {
  return anyExpression(function.body, [&](const Expression &each) {
    return exposedBy(each) && exposedBy(each)->variable == &variable;
  });
}

/// Tests each whole place whose value an expression uses.
bool anyRead(const Expression &root, llvm::function_ref<bool(const Expression &)> test,
             bool isRead = true) {
  if (isRead && isPlace(root) && test(root))
    return true;
  return llvm::any_of(root.operands, [&](const Expression &operand) {
    const bool isOnlyFound =
        &operand == root.operands.data() && (isPart(root) || addressedBy(root));
    return anyRead(operand, test, !isOnlyFound);
  });
}

/// By C++'s rule that an object is reached only as its own type, or as bytes.
bool mayAlias(const Type &a, const Type &b) {
  return !isScalar(a) || !isScalar(b) || a.bits == 8 || b.bits == 8 ||
         (a.kind == b.kind && a.bits == b.bits);
}

/// Whether two places are different fields or elements of objects of one type, as a.x and b.y are.
bool areOtherParts(const Expression &a, const Expression &b) {
  if (!isPart(a) || a.kind != b.kind || !isSameType(a.operands[0].type, b.operands[0].type))
    return false;
  const Record *record = a.operands[0].type.record;
  const bool differ = a.kind == Kind::Member ? a.text != b.text && !(record && record->isUnion)
                                             : a.operands[1].kind == Kind::Literal &&
                                                   b.operands[1].kind == Kind::Literal &&
                                                   a.operands[1].integer != b.operands[1].integer;
  return differ || areOtherParts(a.operands[0], b.operands[0]);
}

/// Whether nothing that is read through the pointer can have been changed by the function, even if
/// another parameter points to the same object: `x += other.x; y += other.y;`.
bool readsBeforeWrites(const Function &function, const Variable &pointer) {
  std::vector<const Expression *> written;
  const auto isStale = [&](const Expression &read) {
    return liesInPointee(read, pointer) && llvm::any_of(written, [&](const Expression *target) {
             return mayAlias(target->type, read.type) && !areOtherParts(*target, read);
           });
  };
  for (const Statement &statement : function.body) {
    if (statement.kind != Statement::Kind::Evaluate && statement.kind != Statement::Kind::Declare &&
        statement.kind != Statement::Kind::Return)
      return false;
    if (!statement.value)
      continue;
    const Expression &whole = *statement.value;
    const bool isPlain =
        isWrite(whole) ? llvm::none_of(whole.operands, hasSideEffects) : !hasSideEffects(whole);
    if (!isPlain || anyRead(whole, isStale))
      return false;
    if (isWrite(whole) && !isPrivate(variableAt(whole.operands[0])))
      written.push_back(whole.operands.data());
  }
  return true;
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

bool isPart(const Expression &place) {
  return place.kind == Kind::Member ||
         (place.kind == Kind::Index && isArray(place.operands[0].type));
}

const Expression *addressedBy(const Expression &expression) {
  const bool decays = expression.kind == Kind::Cast && isArray(expression.operands[0].type);
  return decays || expression.kind == Kind::AddressOf ? expression.operands.data() : nullptr;
}

const Expression *exposedBy(const Expression &expression) {
  return isWrite(expression) ? expression.operands.data() : addressedBy(expression);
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
  const auto isMemory = [&](const Expression &place) {
    const Variable *variable = variableAt(place);
    return !isPrivate(variable) || addressed_.contains(variable);
  };
  const bool isOpaque = anyExpression(reader, [&](const Expression &each) {
    return (each.kind == Kind::Call && readsMemory_.contains(each.function)) || changesMemory(each);
  });
  const auto reads = [&](const Type *type) {
    return isOpaque || anyRead(reader, [&](const Expression &place) {
             return isMemory(place) && (!type || mayAlias(*type, place.type));
           });
  };
  return anyExpression(writer, [&](const Expression &each) {
    // A plain read of what an atomic changes would be a race.
    if (!isWrite(each))
      return changesMemory(each) && (each.text.starts_with("atomic") ? isOpaque : reads(nullptr));
    const Expression &target = each.operands[0];
    if (isMemory(target))
      return reads(&target.type);
    return anyExpression(
        reader, [&](const Expression &read) { return read.variable == variableAt(target); });
  });
}

bool Linker::writesOnly(const Expression &node,
                        llvm::function_ref<bool(const Expression &)> isAllowed) const {
  if (isWrite(node))
    return isAllowed(node.operands[0]);
  if (node.kind != Kind::Call || !confined_.contains(node.function))
    return !changesMemory(node);
  return llvm::all_of(node.operands, [&](const Expression &argument) {
    return !isPointer(argument.type) || !changesMemory(node) ||
           isAllowed(makeDereference(argument)) ||
           isConstPointer(*node.function->parameters[&argument - node.operands.data()]);
  });
}

void Linker::settle(Function &function, llvm::ArrayRef<Variable *> references) {
  const auto everyWrite = [&](llvm::function_ref<bool(const Expression &)> isAllowed) {
    return !anyExpression(function.body,
                          [&](const Expression &each) { return !writesOnly(each, isAllowed); });
  };
  const auto isLocal = [](const Expression &place) { return isPrivate(variableAt(place)); };
  const auto isHandedIn = [&](const Expression &place) {
    return isLocal(place) || llvm::any_of(function.parameters, [&](const Variable *parameter) {
             return liesInPointee(place, *parameter) && !isConstPointer(*parameter) &&
                    !isReassigned(function, *parameter);
           });
  };
  const bool isPure = everyWrite(isLocal);
  const bool isConfined = everyWrite(isHandedIn);
  if (isPure)
    pure_.insert(&function);
  if (isConfined)
    confined_.insert(&function);
  for (Variable *reference : references)
    if (isPure || (isConfined && readsBeforeWrites(function, *reference)))
      passByValue(function, *reference);
  if (anyExpression(function.body, [&](const Expression &each) {
        return readsMemory_.contains(each.function) || (isPlace(each) && !isLocal(each));
      }))
    readsMemory_.insert(&function);
}

} // namespace opencuda::migrate::device
