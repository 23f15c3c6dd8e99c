#include "tools/migrate/opencl/warps/Hoisting.h"

#include "tools/migrate/model/DeviceBuild.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isComma(const Expression &expression) {
  return expression.kind == Expression::Kind::Binary && expression.text == ",";
}

bool isVoid(const Expression &expression) { return expression.type.kind == Type::Kind::Void; }

Expression makeNothing() { return makeCast(makeInteger(0), voidType(), false); }

Expression asCondition(Expression value) {
  if (value.kind == Expression::Kind::Cast && value.operands[0].type.kind == Type::Kind::Bool)
    return std::move(value.operands[0]);
  return makeCast(std::move(value), boolType());
}

/// Whether it is a guard of `flag` that more statements can join.
bool staysOpen(const Statement &statement, const Variable &flag) {
  return statement.kind == Statement::Kind::If && statement.value->variable == &flag &&
         statement.otherwise.empty() &&
         llvm::none_of(statement.body, [](const Statement &each) { return each.variable; }) &&
         !anyExpression(statement.body, [&](const Expression &each) {
           return isWrite(each) && each.operands[0].variable == &flag;
         });
}

} // namespace

Expression both(Flag flag, Expression condition) {
  if (!flag)
    return condition;
  if (condition.kind == Expression::Kind::Binary && condition.text == "&&") {
    condition.operands[0] = both(flag, std::move(condition.operands[0]));
    return condition;
  }
  return makeBinary("&&", makeVariable(*flag), std::move(condition));
}

Expression negated(Expression condition) {
  if (condition.kind == Expression::Kind::Unary && condition.text == "!")
    return std::move(condition.operands[0]);
  if (condition.kind != Expression::Kind::Binary)
    return makeNot(std::move(condition));
  const llvm::StringRef opposite = llvm::StringSwitch<llvm::StringRef>(condition.text)
                                       .Case("<", ">=")
                                       .Case(">=", "<")
                                       .Case(">", "<=")
                                       .Case("<=", ">")
                                       .Case("==", "!=")
                                       .Case("!=", "==")
                                       .Case("||", "&&")
                                       .Default("");
  // A NaN makes both an order and its opposite false.
  const Type::Kind operands = condition.operands[0].type.kind;
  if (opposite.empty() || operands == Type::Kind::Float || operands == Type::Kind::Half)
    return makeNot(std::move(condition));
  if (opposite == "&&")
    for (Expression &operand : condition.operands)
      operand = negated(std::move(operand));
  condition.text = opposite;
  return condition;
}

void guard(Flag flag, Statements statements, Statements &out) {
  const auto isComment = [](const Statement &each) {
    return each.kind == Statement::Kind::Block && each.body.empty();
  };
  if (!flag || llvm::all_of(statements, isComment)) {
    llvm::append_range(out, std::move(statements));
    return;
  }
  Statement &first = statements.front();
  if (!out.empty() && staysOpen(out.back(), *flag) && !first.comments.followsBlankLine) {
    llvm::append_range(out.back().body, std::move(statements));
    return;
  }
  if (statements.size() == 1 && first.kind == Statement::Kind::If && first.otherwise.empty()) {
    first.value = both(flag, std::move(*first.value));
    out.push_back(std::move(first));
    return;
  }
  Comments comments{.before = std::exchange(first.comments.before, {}),
                    .followsBlankLine = std::exchange(first.comments.followsBlankLine, false)};
  // Else the printer would keep the braces that stood before it.
  first.place = {};
  out.push_back(makeIf(makeVariable(*flag), std::move(statements)));
  out.back().comments = std::move(comments);
}

const Variable &Hoister::name(llvm::StringRef name, Expression value, Statements &out) {
  const Variable &variable = locals_.addConstant(name, value.type);
  out.push_back(makeDeclare(variable, std::move(value)));
  return variable;
}

Expression Hoister::joinCollective(Expression call, Flag flag, Statements &out) {
  using enum Collective::Bystander;
  const Collective *collective = findCollective(call);
  const auto bystander = collective ? collective->bystander : AsItIs;
  const bool votes = flag && (bystander == VotesFalse || bystander == VotesTrue);
  for (Expression &operand : llvm::drop_end(call.operands, votes))
    operand = forAll(std::move(operand), flag, out);
  if (!flag)
    return call;

  if (votes) {
    Expression vote = asCondition(hoist(std::move(call.operands.back()), flag, out));
    vote = bystander == VotesFalse
               ? both(flag, std::move(vote))
               : makeBinary("||", makeNot(makeVariable(*flag)), std::move(vote));
    call.operands.back() = makeCast(std::move(vote), integerType());
  } else if (bystander == LeavesMask) {
    Expression present = makeBallot(makeVariable(*flag));
    if (call.operands.empty())
      return present;
    call.operands[0] = makeBinary("&", std::move(call.operands[0]), std::move(present));
    // __match_all_sync stores through a pointer, unless that is null.
    if (Expression &last = call.operands.back(); isPointer(last.type))
      last = makeConditional(makeVariable(*flag), last, makeZero(last.type));
  } else if (call.function &&
             (flagged_.contains(call.function) || !harmless_.function(*call.function))) {
    flagged_.insert(call.function);
    call.operands.push_back(makeVariable(*flag));
  }
  return call;
}

Expression Hoister::forAll(Expression expression, Flag flag, Statements &out) {
  const FunctionsWith &collectives = uniformity_.collectives();
  if (!flag && !uniformity_.hasDivergentCollective(expression))
    return expression;
  if (collectives.matches(expression))
    return joinCollective(std::move(expression), flag, out);

  const bool isArithmeticOnOperands =
      !isShortCircuit(expression) && !isComma(expression) && harmless_.operation(expression) &&
      llvm::all_of(expression.operands, [](auto &each) { return isArithmetic(each.type); }) &&
      expression.kind != Expression::Kind::AddressOf;
  if ((isArithmeticOnOperands && collectives.occurIn(expression)) ||
      (isArray(expression.type) && expression.kind == Expression::Kind::Aggregate)) {
    for (Expression &operand : expression.operands)
      operand = forAll(std::move(operand), flag, out);
    return expression;
  }
  Expression rest = hoist(std::move(expression), flag, out);
  if (!flag || harmless_.expression(rest))
    return rest;
  if (rest.type.kind == Type::Kind::Bool)
    return both(flag, std::move(rest));
  Expression zero = makeZero(rest.type);
  return makeConditional(makeVariable(*flag), std::move(rest), std::move(zero));
}

Expression Hoister::condition(Expression condition, Flag flag, Statements &out) {
  return flag ? both(flag, hoist(std::move(condition), flag, out))
              : forAll(std::move(condition), flag, out);
}

Expression Hoister::hoistShortCircuit(Expression expression, Flag flag, Statements &out) {
  std::vector<Expression> &operands = expression.operands;
  const bool isOr = expression.kind == Expression::Kind::Binary && expression.text == "||";
  Expression first = isOr ? negated(std::move(operands[0])) : std::move(operands[0]);
  const Variable &goesOn = name("chosen", condition(std::move(first), flag, out), out);
  operands[0] = isOr ? makeNot(makeVariable(goesOn)) : makeVariable(goesOn);
  operands[1] = hoist(std::move(operands[1]), &goesOn, out);
  if (operands.size() == 3 && uniformity_.collectives().occurIn(operands[2])) {
    const Variable &other = name("notChosen", both(flag, makeNot(makeVariable(goesOn))), out);
    operands[2] = hoist(std::move(operands[2]), &other, out);
  }
  return expression;
}

Expression Hoister::hoist(Expression expression, Flag flag, Statements &out) {
  const FunctionsWith &collectives = uniformity_.collectives();
  if (!collectives.occurIn(expression))
    return expression;
  if (collectives.matches(expression)) {
    const Collective *collective = findCollective(expression);
    Expression call = joinCollective(std::move(expression), flag, out);
    if (!isVoid(call))
      return makeVariable(name(collective ? collective->resultName : "returned", call, out));
    out.push_back(makeEvaluate(std::move(call)));
    return makeNothing();
  }
  if (isComma(expression)) {
    evaluate(std::move(expression.operands[0]), flag, out);
    return hoist(std::move(expression.operands[1]), flag, out);
  }
  if (collectives.areChosenBy(expression))
    return hoistShortCircuit(std::move(expression), flag, out);
  for (Expression &operand : expression.operands)
    operand = hoist(std::move(operand), flag, out);
  return expression;
}

void Hoister::evaluate(Expression expression, Flag flag, Statements &out) {
  if (uniformity_.collectives().matches(expression) ||
      (!flag && !uniformity_.hasDivergentCollective(expression))) {
    Expression whole = forAll(std::move(expression), flag, out);
    out.push_back(makeEvaluate(std::move(whole)));
  } else if (Expression rest = hoist(std::move(expression), flag, out); hasSideEffects(rest)) {
    guard(flag, {makeEvaluate(std::move(rest))}, out);
  }
}

} // namespace opencuda::migrate::opencl
