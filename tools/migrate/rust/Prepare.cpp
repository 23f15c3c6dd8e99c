#include "tools/migrate/rust/Prepare.h"

#include "tools/migrate/rust/Intrinsics.h"
#include "tools/migrate/rust/Names.h"
#include "tools/migrate/rust/Simplify.h"

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using Kind = Expression::Kind;
using Statements = std::vector<Statement>;

void convert(Expression &value, const Type &type) { value = converted(std::move(value), type); }

Expression variableAsRustHasIt(Expression use) {
  const Variable &variable = *use.variable;
  use.type = isShared(variable) ? pointerToShared(variable) : variable.type;
  if (!isShared(variable) || (variable.space == Space::DynamicShared && isArray(variable.type)))
    return use;
  return makeDereference(std::move(use));
}

/// A Member or an Index has the qualifiers of what it is part of.
void retypePart(Expression &part) {
  const Type &whole = part.operands[0].type;
  const bool isVolatile = part.type.isVolatile;
  const Record::Field *field = whole.record ? findField(*whole.record, part.text) : nullptr;
  if (field || !whole.inner.empty())
    part.type = field ? field->type : whole.element();
  part.type.isVolatile |= isVolatile;
  if (!isPointer(whole)) {
    part.type.isConst = isConstant(whole);
    part.type.isVolatile |= whole.isVolatile;
  }
}

/// C++ writes through a pointer to const where a member is mutable, or a const_cast says so.
void makeWritable(Expression &place) {
  if (place.operands.empty())
    return;
  Expression &whole = place.operands[0];
  if (!isPointer(whole.type))
    return makeWritable(whole);
  Type writable = whole.type;
  for (Type *part = &writable.inner[0]; part; part = isArray(*part) ? &part->inner[0] : nullptr)
    part->isConst = false;
  convert(whole, writable);
}

Expression retypedBinary(Expression binary) {
  auto &operands = binary.operands;
  if (binary.text == "+" && isPointer(operands[1].type))
    std::swap(operands[0], operands[1]);
  if (binary.text == ",")
    binary.type = unqualified(operands[1].type);
  else if (isPointer(binary.type))
    binary.type = unqualified(operands[0].type);
  return simplifiedBinary(std::move(binary));
}

Expression retypedUnary(Expression unary) {
  Expression &operand = unary.operands[0];
  if (unary.text == "!")
    return negated(converted(std::move(operand), boolType()));
  if (unary.text == "+")
    return std::move(operand);
  const bool isPlainNumber =
      isLiteral(operand) &&
      llvm::is_contained(llvm::StringRef("0123456789."), operand.text.front());
  if (unary.text != "-" || !isPlainNumber || (isInteger(operand.type) && !operand.type.isSigned))
    return unary;
  operand.text.insert(0, operand.text == "0" ? "" : "-");
  operand.integer = -operand.integer;
  operand.real = -operand.real;
  return std::move(operand);
}

Expression retypedConditional(Expression choice) {
  auto &operands = choice.operands;
  if (isLiteral(operands[0]))
    return std::move(operands[operands[0].integer ? 1 : 2]);
  if (isPointer(operands[1].type) && isPointer(operands[2].type)) {
    choice.type = unqualified(operands[isConstant(operands[1].type.element()) ? 1 : 2].type);
    convert(operands[1], choice.type);
    convert(operands[2], choice.type);
  }
  return choice;
}

/// Its operands are done.
Expression retyped(Expression value) {
  auto &operands = value.operands;
  switch (value.kind) {
  case Kind::Variable:
    return variableAsRustHasIt(std::move(value));
  case Kind::Member:
  case Kind::Index:
  case Kind::Dereference:
    retypePart(value);
    return value;
  case Kind::AddressOf:
    if (operands[0].variable && isShared(*operands[0].variable))
      return converted(std::move(operands[0]), value.type);
    return makeAddressOf(std::move(operands[0]));
  case Kind::Cast:
    return converted(std::move(operands[0]), value.type);
  case Kind::Unary:
    return retypedUnary(std::move(value));
  case Kind::Binary:
    return retypedBinary(std::move(value));
  case Kind::Conditional:
    return retypedConditional(std::move(value));
  case Kind::Assign:
    if (value.text == "=")
      convert(operands[1], operands[0].type);
    [[fallthrough]];
  case Kind::Prefix:
  case Kind::Postfix:
    makeWritable(operands[0]);
    value.type = unqualified(operands[0].type);
    return value;
  case Kind::Call:
    for (auto [argument, parameter] : llvm::zip(operands, value.function->parameters))
      convert(argument, parameter->type);
    value.type = value.function->result;
    return value;
  case Kind::Aggregate:
    for (auto [index, part] : llvm::enumerate(operands))
      convert(part,
              value.type.record ? value.type.record->fields[index].type : value.type.element());
    return value;
  case Kind::Intrinsic:
    return adaptedIntrinsic(std::move(value));
  default:
    return value;
  }
}

template <class Root> void retype(Root &root) {
  forEachExpression(root, [](Expression &each) {
    // A cast that only changes volatile has nothing to print, but those who read through it care.
    const std::optional<Type> cast =
        each.kind == Kind::Cast && isPointer(each.type) ? std::optional(each.type) : std::nullopt;
    each = retyped(std::move(each));
    if (cast && isPointer(each.type))
      each.type.inner[0].isVolatile = cast->element().isVolatile;
  });
}

/// Whether it, or what it calls, may write through a pointer to const.
bool castsConstAway(const Function &function) {
  return llvm::any_of(reachableFrom(function), [](const Function *each) {
    Statements statements = each->body;
    retype(statements);
    return anyExpression(statements, [](const Expression &cast) {
      return cast.kind == Kind::Cast && isPointer(cast.operands[0].type) &&
             isConstant(cast.operands[0].type.element()) && isPointer(cast.type) &&
             !isConstant(cast.type.element());
    });
  });
}

void findChanges(Body &body, bool trustsConst) {
  forEachExpression(body.statements, [&](const Expression &each) {
    const bool exposes = (each.kind == Kind::AddressOf || isDecay(each)) &&
                         !(trustsConst && isConstant(each.type.element()));
    const Variable *variable = exposes || isWrite(each) ? variableAt(each.operands[0]) : nullptr;
    if (variable)
      body.changed.insert(variable);
    if (variable && exposes)
      body.exposed.insert(variable);
  });
}

/// Takes the ++, -- and inner assignments out of one statement.
class Hoister {
public:
  Hoister(const Body &body, const Expression &whole, bool goesOn)
      : body_(body), whole_(whole), goesOn_(goesOn) {}

  void visit(Expression &value, bool isStatement) {
    const bool isLazy = value.kind == Kind::Conditional ||
                        (value.kind == Kind::Binary && precedenceOf(value.text) <= Precedence::And);
    if (!isStatement && isWrite(value) && canMove(value))
      return move(value);
    for (Expression &operand : llvm::MutableArrayRef(value.operands).take_front(isLazy ? 1 : -1))
      visit(operand, isLazy && value.text == ",");
  }

  Statements before, after;

private:
  bool canMove(const Expression &write) const {
    const Expression &place = write.operands[0];
    // a = b = c
    if (write.kind == Kind::Assign)
      return whole_.kind == Kind::Assign && &write == &whole_.operands[1] && isStable(place);
    unsigned uses = 0;
    forEachExpression(whole_, [&](auto &each) { uses += each.variable == place.variable; });
    return place.variable && place.variable->space == Space::Private && uses == 1 &&
           !body_.exposed.contains(place.variable) && (goesOn_ || write.kind == Kind::Prefix);
  }

  void move(Expression &write) {
    const Expression &source = write.operands.back();
    const bool isCopy =
        write.text == "=" &&
        (isLiteral(source) || (source.variable && source.variable->space == Space::Private));
    Expression place = isCopy ? source : write.operands[0];
    (write.kind == Kind::Postfix ? after : before).push_back(makeEvaluate(std::move(write)));
    write = std::move(place);
  }

  const Body &body_;
  const Expression &whole_;
  /// Whether the next statement always runs next.
  bool goesOn_;
};

void splitEffects(Statement statement, const Body &body, Statements &into) {
  using enum Statement::Kind;
  const bool isEvaluate = statement.kind == Evaluate;
  if (!statement.value || !llvm::is_contained({Evaluate, Declare, If, Return}, statement.kind))
    return into.push_back(std::move(statement));
  Hoister hoister(body, *statement.value, isEvaluate || statement.kind == Declare);
  hoister.visit(*statement.value, isEvaluate);
  if (!hoister.before.empty())
    std::swap(hoister.before.front().comments, statement.comments);
  for (Statement &each : hoister.before)
    splitEffects(std::move(each), body, into);
  into.push_back(std::move(statement));
  llvm::append_range(into, hoister.after);
}

void tidy(Statements &statements, const Body &body) {
  Statements result;
  for (Statement &statement : statements) {
    for (Statements *inner : {&statement.start, &statement.body, &statement.otherwise})
      tidy(*inner, body);
    if (statement.kind == Statement::Kind::If && isLiteral(*statement.value)) {
      if (statement.value->integer == 0)
        statement.body = std::move(statement.otherwise);
      statement = {.body = std::move(statement.body), .comments = statement.comments};
    }
    splitEffects(std::move(statement), body, result);
  }
  statements = std::move(result);
}

} // namespace

bool isShared(const Variable &variable) {
  return variable.space == Space::Shared || variable.space == Space::DynamicShared;
}

bool isOverAligned(const Variable &variable) {
  return !isShared(variable) && variable.alignment > alignmentOf(variable.type);
}

Type pointerToShared(const Variable &variable) {
  const bool isOpen = variable.space == Space::DynamicShared && isArray(variable.type);
  Type pointee = isOpen ? variable.type.element() : variable.type;
  pointee.isVolatile |= variable.type.isVolatile;
  pointee.isConst = false;
  return pointerTo(pointee);
}

Expression prepare(Expression value, const Type &type) {
  retype(value);
  return converted(std::move(value), type);
}

Body prepare(const Function &function) {
  Body body{.statements = function.body};
  retype(body.statements);
  forEachStatement(body.statements, [&](Statement &each) {
    if (each.value && each.kind == Statement::Kind::Declare)
      convert(*each.value, each.variable->type);
    if (each.value && each.kind == Statement::Kind::Return)
      convert(*each.value, function.result);
  });
  findChanges(body, !castsConstAway(function));
  tidy(body.statements, body);
  return body;
}

} // namespace opencuda::migrate::rust
