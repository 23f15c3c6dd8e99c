#include "tools/migrate/rust/Loops.h"

#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::ArrayRef;
using Kind = Statement::Kind;

template <class Root> bool mayChange(const Variable &variable, const Root &root, const Body &body) {
  return variable.space != Space::Private || body.exposed.contains(&variable) ||
         anyExpression(root, [&](const Expression &each) {
           return isWrite(each) && variableAt(each.operands[0]) == &variable;
         });
}

bool isInvariant(const Expression &value, const Statement &loop, const Body &body) {
  return !hasSideEffects(value) && !anyExpression(value, [&](const Expression &each) {
    return isPointer(each.type) || (each.variable && mayChange(*each.variable, loop, body));
  });
}

/// Rust refuses a step of 0 even for an empty range, and has no negative one.
bool isPositive(const Expression &step, const Body &body) {
  using enum Expression::Kind;
  const auto positive = [&](const Expression &each) { return isPositive(each, body); };
  if (step.kind == Literal || step.kind == Constant)
    return step.integer > 0;
  if (step.kind == Builtin)
    return !llvm::StringRef(step.text).contains("Idx");
  if (step.kind == Cast || (step.kind == Binary && (step.text == "*" || step.text == "+")))
    return step.type.bits >= 32 && llvm::all_of(step.operands, positive);
  return step.variable && !body.changed.contains(step.variable) &&
         anyStatement(body.statements, [&](const Statement &each) {
           return each.variable == step.variable && each.value && positive(*each.value);
         });
}

bool isAsciiCharacter(const Expression &value) {
  return isLiteral(value) && llvm::isUInt<7>(value.integer) && llvm::isPrint(value.integer) &&
         value.integer != '\'' && value.integer != '\\';
}

ArrayRef<Statement> withoutComments(ArrayRef<Statement> statements) {
  while (!statements.empty() && isEmpty(statements.back()))
    statements = statements.drop_back();
  return statements;
}

void dropLastBreak(std::vector<Statement> &statements) {
  const size_t count = withoutComments(statements).size();
  if (count == 0)
    return;
  Statement &last = statements[count - 1];
  if (last.kind == Kind::Break)
    last.kind = Kind::Block;
  else if (last.kind == Kind::Block || last.kind == Kind::If)
    for (auto *branch : {&last.body, &last.otherwise})
      dropLastBreak(*branch);
}

} // namespace

std::optional<Range> rangeOf(const Statement &loop, const Body &body) {
  if (loop.start.size() != 1 || !loop.start[0].variable || !loop.start[0].value || !loop.value ||
      !loop.step || loop.value->kind != Expression::Kind::Binary || !isWrite(*loop.step))
    return std::nullopt;
  const Variable &counter = *loop.start[0].variable;
  const Expression &test = *loop.value, &step = *loop.step;
  if (!isInteger(counter.type) || counter.type.bits < 32 || test.operands[0].variable != &counter ||
      step.operands[0].variable != &counter || mayChange(counter, loop.body, body) ||
      !isInvariant(test.operands[1], loop, body))
    return std::nullopt;

  Range range{.counter = &counter,
              .from = *loop.start[0].value,
              .to = test.operands[1],
              .isInclusive = test.text == "<="};
  if (test.text == ">=" && step.text == "--" && counter.type.isSigned)
    return Range{&counter, range.to, range.from, true, true, std::nullopt};
  if (test.text != "<" && test.text != "<=")
    return std::nullopt;
  if (step.text == "++" || (step.text == "+=" && isLiteral(step.operands[1], 1)))
    return range;
  if (step.text != "+=" || !isInteger(step.operands[1].type) || !isPositive(step.operands[1], body))
    return std::nullopt;
  range.step = step.operands[1];
  return range;
}

std::vector<Arm> armsOf(const Statement &choice) {
  std::vector<Arm> arms;
  const ArrayRef<Statement> all = choice.body;
  for (size_t at = 0; at < all.size(); ++at) {
    if (all[at].kind != Kind::Case)
      continue;
    Arm &arm = arms.emplace_back();
    for (; at < all.size() && all[at].kind == Kind::Case; ++at) {
      arm.labels.push_back(&all[at]);
      arm.isDefault |= !all[at].value;
    }
    // An arm repeats the cases that it falls through to.
    for (const Statement &next : all.drop_front(at)) {
      if (next.kind == Kind::Case && neverEnds(arm.body))
        break;
      if (next.kind != Kind::Case && !(next.kind == Kind::Declare && !next.value))
        arm.body.push_back(next);
    }
    dropLastBreak(arm.body);
  }
  if (const auto other = std::ranges::find(arms, true, &Arm::isDefault); other != arms.end())
    std::rotate(other, other + 1, arms.end());
  else
    arms.push_back({.isDefault = true});
  return arms;
}

Expression subjectOf(const Statement &choice) {
  const Expression &subject = *choice.value;
  if (subject.kind != Expression::Kind::Cast || !isInteger(subject.operands[0].type) ||
      subject.operands[0].type.bits > subject.type.bits)
    return subject;
  const Type &type = subject.operands[0].type;
  const auto allLabels = [&](auto test) {
    return llvm::all_of(choice.body, [&](const Statement &each) {
      return each.kind != Kind::Case || !each.value || test(*each.value);
    });
  };
  if (type.bits == 8 && allLabels(isAsciiCharacter))
    return converted(subject, unsignedType(8));
  const auto hasItsType = [&](const Expression &each) { return isSameType(each.type, type); };
  return allLabels(hasItsType) ? subject.operands[0] : subject;
}

Expression caseValue(const Expression &value, const Type &type) {
  if (isSameType(type, unsignedType(8)) && isAsciiCharacter(value))
    return {.type = type, .text = {'\'', char(value.integer), '\''}, .integer = value.integer};
  if (isSameType(value.type, type))
    return value;
  const uint64_t bits = value.integer & llvm::maxUIntN(type.bits);
  return makeInteger(type.isSigned ? llvm::SignExtend64(bits, type.bits) : bits, type);
}

bool jumpsOut(ArrayRef<Statement> body, Kind jump) {
  return llvm::any_of(body, [&](const Statement &each) {
    if (isLoop(each) || (each.kind == Kind::Switch && jump == Kind::Break))
      return false;
    return each.kind == jump || jumpsOut(each.body, jump) || jumpsOut(each.otherwise, jump);
  });
}

bool neverEnds(ArrayRef<Statement> statements) {
  return llvm::any_of(statements, [](const Statement &each) {
    switch (each.kind) {
    case Kind::Return:
    case Kind::Break:
    case Kind::Continue:
      return true;
    case Kind::Block:
      return neverEnds(each.body);
    case Kind::If:
      return neverEnds(each.body) && neverEnds(each.otherwise);
    case Kind::Switch:
      return llvm::all_of(armsOf(each), [](const Arm &arm) {
        return neverEnds(arm.body) && !jumpsOut(arm.body, Kind::Break);
      });
    default:
      return isLoop(each) && isEndless(each) && !jumpsOut(each.body, Kind::Break);
    }
  });
}

bool isEndless(const Statement &loop) { return !loop.value || isLiteral(*loop.value, 1); }

bool isEmpty(const Statement &statement) {
  return statement.kind == Kind::Block && llvm::all_of(statement.body, isEmpty);
}

} // namespace opencuda::migrate::rust
