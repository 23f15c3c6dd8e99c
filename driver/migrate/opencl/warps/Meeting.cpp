#include "driver/migrate/opencl/warps/Meeting.h"

#include "driver/migrate/model/DeviceBuild.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isSame(const Expression &a, const Expression &b) {
  return a.kind == b.kind && a.text == b.text && a.variable == b.variable &&
         a.function == b.function && isSameType(a.type, b.type) &&
         llvm::equal(a.operands, b.operands, isSame);
}

/// Whether its mask may name lanes of the other branch. One that is computed is taken to name the
/// lanes of its own.
bool mayReachOut(const Expression &call) {
  const Collective *collective = findCollective(call);
  if (!collective || !collective->isOfWarp)
    return collective;
  // The ballots that stand for __activemask have no place.
  return !call.place.empty() && !call.operands.empty() &&
         !anyExpression(call.operands[0], [](const Expression &each) {
           return each.kind == Expression::Kind::Builtin ||
                  (each.variable && !each.variable->type.isConst);
         });
}

void collectCalls(const Statements &statements, std::vector<const Expression *> &calls) {
  forEachExpression(statements, [&](const Expression &each) {
    if (mayReachOut(each))
      calls.push_back(&each);
  });
}

std::vector<const Expression *> callsBehind(const Statements &statements) {
  const Function holder{.body = statements};
  std::vector<const Expression *> calls;
  collectCalls(statements, calls);
  for (const Function *callee : llvm::drop_end(reachableFrom(holder)))
    collectCalls(callee->body, calls);
  return calls;
}

struct Site {
  size_t statement = 0;
  Expression *call = nullptr;
};

/// Unset if one of them cannot be merged.
std::optional<std::vector<Site>> sitesIn(Statements &statements, const FunctionsWith &collectives) {
  std::vector<Site> sites;
  for (const auto &[index, statement] : llvm::enumerate(statements)) {
    std::vector<Expression *> calls;
    forEachExpression(statement, [&](Expression &each) {
      if (collectives.matches(each))
        calls.push_back(&each);
    });
    if (calls.empty())
      continue;
    const bool isSimple =
        statement.kind == Statement::Kind::Declare || statement.kind == Statement::Kind::Evaluate;
    if (!isSimple || calls.size() > 1 || !mayReachOut(*calls[0]))
      return std::nullopt;
    sites.push_back({index, calls[0]});
  }
  return sites;
}

Expression makeString(std::string text) {
  Type letter = integerType(8);
  letter.isConst = true;
  return makeExpression(Expression::Kind::String, pointerTo(letter), std::move(text));
}

} // namespace

std::optional<Statements> interleave(Branch first, Branch second, const FunctionsWith &collectives,
                                     Locals &locals) {
  const auto left = sitesIn(first.statements, collectives);
  const auto right = sitesIn(second.statements, collectives);
  if (!left || !right || !llvm::equal(*left, *right, [](Site a, Site b) {
        return a.call->text == b.call->text && isSameType(a.call->type, b.call->type);
      }))
    return std::nullopt;

  Statements out;
  size_t leftDone = 0, rightDone = 0;
  const auto advance = [&](const Statements &from, size_t &done, size_t end) {
    for (; done < end; ++done) {
      out.push_back(from[done]);
      if (from[done].variable)
        locals.makeNameUnique(*from[done].variable);
    }
  };
  for (const auto &[a, b] : llvm::zip(*left, *right)) {
    advance(first.statements, leftDone, a.statement);
    advance(second.statements, rightDone, b.statement);
    Expression merged = *a.call;
    for (const auto &[own, other] : llvm::zip(merged.operands, b.call->operands))
      if (!isSame(own, other))
        own = makeConditional(makeVariable(*first.flag), own, other);
    if (merged.type.kind == Type::Kind::Void) {
      advance(first.statements, leftDone, a.statement + 1);
      ++rightDone;
      continue;
    }
    const Variable &result = locals.addConstant(findCollective(merged)->resultName, merged.type);
    out.push_back(makeDeclare(result, std::move(merged)));
    *a.call = *b.call = makeVariable(result);
  }
  advance(first.statements, leftDone, first.statements.size());
  advance(second.statements, rightDone, second.statements.size());
  return out;
}

std::optional<Statement> assertNoMeeting(const Branch &first, const Branch &second, Span place,
                                         std::vector<Note> &notes) {
  const auto left = callsBehind(first.statements), right = callsBehind(second.statements);
  const Expression *shared = nullptr;
  for (const Expression *a : left)
    for (const Expression *b : right)
      if (a->text == b->text && !a->place.empty() && !b->place.empty() &&
          (!shared || !findCollective(*a)->isOfWarp))
        shared = a;
  if (!shared)
    return std::nullopt;

  const bool isOfWarp = findCollective(*shared)->isOfWarp;
  const auto takes = [&](const Branch &branch) {
    Expression flag = makeVariable(*branch.flag);
    return isOfWarp ? makeCast(makeBallot(flag), boolType()) : makeGroupAny(flag);
  };
  const std::string rule =
      std::string("all threads of a ") + (isOfWarp ? "warp" : "block") + " take the same branch";
  notes.push_back({Note::Kind::Warning, place, shared->text,
                   shared->text +
                       " is in both branches, which OpenCL runs in turn, so the kernel " +
                       "asserts that " + rule});
  // A sum, since every work-item must evaluate both sides.
  Expression isWhole = makeBinary("<",
                                  makeBinary("+", makeCast(takes(first), integerType()),
                                             makeCast(takes(second), integerType())),
                                  makeInteger(2));
  Expression check = makeIntrinsic("assert", voidType(),
                                   {std::move(isWhole), makeString(rule), makeString("OpenCL"),
                                    makeInteger(0, unsignedType()), makeString(shared->text)});
  check.place = place;
  return makeEvaluate(std::move(check));
}

} // namespace opencuda::migrate::opencl
