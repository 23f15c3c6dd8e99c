#include "tools/migrate/opencl/warps/Scopes.h"

#include "tools/migrate/model/DeviceBuild.h"

namespace opencuda::migrate::opencl {

using namespace device;

Flag Scopes::flag() const {
  for (const Scope &scope : llvm::reverse(scopes_))
    if (scope.flag)
      return scope.flag;
  return nullptr;
}

void Scopes::appendGuarded(llvm::ArrayRef<Statement> statements, Statements &out) {
  guard(flag(), withoutJumps(statements, {}), out);
}

/// False if it is no jump, or one that stays.
bool Scopes::replaceJump(const Statement &jump, Inside inside, Statements &out) {
  using enum Statement::Kind;
  if (jump.kind != Return && (jump.kind != Break || inside.breakable) &&
      (jump.kind != Continue || inside.loop))
    return false;
  const Kind left = jump.kind == Return  ? Kind::Function
                    : jump.kind == Break ? Kind::Breakable
                                         : Kind::Iteration;
  const auto target = std::ranges::find(scopes_.rbegin(), scopes_.rend(), left, &Scope::kind);
  if (target == scopes_.rend() || !target->flag)
    return false;

  const size_t first = out.size();
  if (jump.value && result_)
    out.push_back(makeEvaluate(makeAssign(makeVariable(*result_), *jump.value)));
  else if (jump.value && hasSideEffects(*jump.value))
    out.push_back(makeEvaluate(*jump.value));
  Expression cleared = makeBool(false);
  for (const Scope &scope : llvm::make_range(scopes_.rbegin(), std::next(target)))
    if (scope.flag) {
      scope.flag->type.isConst = false;
      scope.flag->isChanged = true;
      cleared = makeAssign(makeVariable(*scope.flag), std::move(cleared));
    }
  out.push_back(makeEvaluate(std::move(cleared)));
  if (inside.breakable)
    out.push_back(makeStatement(Break));
  out[first].comments = jump.comments;
  ++replacedJumps_;
  return true;
}

Statements Scopes::withoutJumps(llvm::ArrayRef<Statement> statements, Inside inside) {
  Statements out;
  for (const auto &[index, statement] : llvm::enumerate(statements)) {
    const unsigned before = replacedJumps_;
    const bool isBreakable = isLoop(statement) || statement.kind == Statement::Kind::Switch;
    if (!replaceJump(statement, inside, out)) {
      const Inside inner{inside.loop || isLoop(statement), inside.breakable || isBreakable};
      Statement &copy = out.emplace_back(statement);
      copy.body = withoutJumps(statement.body, inner);
      copy.otherwise = withoutJumps(statement.otherwise, inner);
    }
    if (before == replacedJumps_)
      continue;
    if (!inside.breakable) {
      appendGuarded(statements.drop_front(index + 1), out);
      break;
    }
    if (isBreakable)
      out.push_back(
          makeIf(makeNot(makeVariable(*flag())), {makeStatement(Statement::Kind::Break)}));
  }
  return out;
}

} // namespace opencuda::migrate::opencl
