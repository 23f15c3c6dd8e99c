#include "tools/migrate/opencl/warps/Meeting.h"

#include "tools/migrate/model/DeviceBuild.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isSame(const Expression &a, const Expression &b) {
  return a.kind == b.kind && a.text == b.text && a.variable == b.variable &&
         a.function == b.function && isSameType(a.type, b.type) &&
         llvm::equal(a.operands, b.operands, isSame);
}

/// The collectives that the passes add have no place, and wait for no lane.
bool mayMeet(const Expression &call) {
  return findCollective(call) && !call.place.empty() && call.text != "__activemask";
}

bool isFullMask(const Expression &mask) {
  if (mask.kind == Expression::Kind::Cast)
    return isFullMask(mask.operands[0]);
  if (mask.kind == Expression::Kind::Unary)
    return mask.operands[0].text == (mask.text == "~" ? "0" : "1");
  return uint32_t(mask.integer) == UINT32_MAX;
}

/// How surely it waits for the threads of another branch.
enum class Reach { SomeLanes, Warp, Group };

Reach reachOf(const Expression &call) {
  if (!findCollective(call)->isOfWarp)
    return Reach::Group;
  return isFullMask(call.operands[0]) ? Reach::Warp : Reach::SomeLanes;
}

void collectCalls(const Statements &statements, std::vector<const Expression *> &calls) {
  forEachExpression(statements, [&](const Expression &each) {
    if (mayMeet(each))
      calls.push_back(&each);
  });
}

std::vector<const Expression *> callsBehind(const Statements &statements) {
  const Function holder{.body = statements};
  std::vector<const Expression *> calls;
  collectCalls(statements, calls);
  const std::vector<const Function *> reached = reachableFrom(holder);
  for (const Function *callee : llvm::drop_end(reached))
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
    if (!isSimple || calls.size() > 1 || !mayMeet(*calls[0]))
      return std::nullopt;
    sites.push_back({index, calls[0]});
  }
  return sites;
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

Statements assertNoMeeting(const Branch &first, const Branch &second, Span place, Locals &locals,
                           std::vector<Note> &notes) {
  const auto left = callsBehind(first.statements), right = callsBehind(second.statements);
  const Expression *shared = nullptr;
  for (const Expression *a : left)
    for (const Expression *b : right)
      if (const Expression *lesser = reachOf(*a) < reachOf(*b) ? a : b;
          a->text == b->text && (!shared || reachOf(*lesser) > reachOf(*shared)))
        shared = lesser;
  if (!shared)
    return {};

  const Reach reach = reachOf(*shared);
  const std::string rule = std::string("all threads of a ") +
                           (reach == Reach::Group  ? "block"
                            : reach == Reach::Warp ? "warp"
                                                   : "mask") +
                           " take the same branch";
  notes.push_back({Note::Kind::Warning, place, shared->text,
                   shared->text +
                       " is in both branches, which OpenCL runs in turn, so the kernel " +
                       (reach == Reach::SomeLanes ? "assumes" : "asserts") + " that " + rule});
  if (reach == Reach::SomeLanes)
    return {};

  const auto takes = [&](const Branch &branch) {
    Expression flag = makeVariable(*branch.flag);
    return reach == Reach::Warp ? makeCast(makeBallot(flag), boolType()) : makeGroupAny(flag);
  };
  // A sum, since every work-item must evaluate both sides.
  Expression isWhole = makeBinary("<",
                                  makeBinary("+", makeCast(takes(first), integerType()),
                                             makeCast(takes(second), integerType())),
                                  makeInteger(2));
  const Variable &holds = locals.addConstant(
      reach == Reach::Warp ? "warpTakesOneBranch" : "groupTakesOneBranch", boolType());
  return {makeDeclare(holds, std::move(isWhole)),
          makeEvaluate(makeAssert(makeVariable(holds), place))};
}

} // namespace opencuda::migrate::opencl
