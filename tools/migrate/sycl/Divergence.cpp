#include "tools/migrate/sycl/Divergence.h"

#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::sycl {

using device::Expression;
using device::Statement;
using llvm::StringRef;
using Kind = Expression::Kind;

namespace {

constexpr int64_t warpSize = 32;

std::optional<int64_t> numberIn(const Expression &expression) {
  const Expression &core = withoutCasts(expression);
  if (core.kind == Kind::Builtin && core.text == "warpSize")
    return warpSize;
  if (core.kind == Kind::Literal || core.kind == Kind::Constant)
    return core.integer;
  return std::nullopt;
}

/// Whether it gives all lanes one answer, if its left side counts them: `id / 32`, `id < 64`.
bool separatesWarps(const Expression &binary) {
  const std::optional<int64_t> number = numberIn(binary.operands[1]);
  if (number && binary.text == ">>")
    return *number >= 5;
  return number && *number % warpSize == 0 &&
         (binary.text == "/" || binary.text == "<" || binary.text == ">=");
}

} // namespace

bool isBarrier(const Expression &expression) {
  return expression.kind == Kind::Intrinsic &&
         StringRef(expression.text).starts_with("__syncthreads");
}

bool isWarpOperation(const Expression &expression) {
  const StringRef name = expression.text;
  return expression.kind == Kind::Intrinsic &&
         (name.ends_with("_sync") || name == "__syncwarp" || name == "__activemask");
}

bool leadsToBarrier(const Expression &expression) {
  return isBarrier(expression) ||
         (expression.function &&
          llvm::any_of(device::reachableFrom(*expression.function), [](const auto *function) {
            return device::anyExpression(function->body, isBarrier);
          }));
}

Divergence::Divergence(const device::Module &module) {
  do {
    isChanged_ = false;
    for (const device::Function &function : module.functions) {
      returned_ = Varies::Never;
      visit(function.body, {.function = &function});
    }
  } while (isChanged_);
}

void Divergence::raise(const void *subject, Varies level) {
  isChanged_ |= known(subject) < level;
  levels_[subject] = std::max(known(subject), level);
}

Varies Divergence::known(const void *subject) const {
  return levels_.contains(subject) ? levels_.at(subject) : Varies::Never;
}

Varies Divergence::of(const device::Variable &variable) const { return known(&variable); }

bool Divergence::countsLanes(const Expression &expression) const {
  const Expression &core = withoutCasts(expression);
  if (core.kind == Kind::Variable)
    return fixedValues_.contains(core.variable) && countsLanes(*fixedValues_.at(core.variable));
  if (core.kind == Kind::Binary && core.text == "+")
    return llvm::any_of(core.operands, [&](const Expression &each) { return countsLanes(each); });
  return core.kind == Kind::Builtin && core.text == "threadIdx.x";
}

Varies Divergence::of(const Expression &expression) const {
  const StringRef name = expression.text;
  if (expression.kind == Kind::Builtin)
    return name.starts_with("threadIdx") ? Varies::ByLane : Varies::Never;
  if (expression.kind == Kind::Variable)
    return known(expression.variable);
  if (expression.kind == Kind::Binary && separatesWarps(expression) &&
      countsLanes(expression.operands[0]))
    return Varies::ByWarp;
  if (isBarrier(expression))
    return Varies::Never;
  if (isWarpOperation(expression))
    return !name.starts_with("__shfl") ? Varies::ByWarp
           : name == "__shfl_sync"     ? std::max(Varies::ByWarp, of(expression.operands[2]))
                                       : Varies::ByLane;
  if (expression.kind == Kind::Unsupported ||
      (expression.kind == Kind::Intrinsic && name.starts_with("atomic")))
    return Varies::ByLane;
  Varies level = expression.function ? known(expression.function) : Varies::Never;
  for (const Expression &operand : expression.operands)
    level = std::max(level, of(operand));
  return level;
}

void Divergence::visit(const std::vector<Statement> &statements, Position position) {
  const Varies before = continued_;
  for (const Statement &statement : statements)
    visit(statement, position.within(continued_ > before ? continued_ : Varies::Never));
}

void Divergence::visit(const Statement &statement, Position position) {
  using enum Statement::Kind;
  visit(statement.start, position);
  const Varies level = statement.value ? of(*statement.value) : Varies::Never;
  Position inner = position.within(std::max(level, known(&statement)));
  const Varies continuedOutside = continued_;
  const auto visitRound = [&] {
    continued_ = Varies::Never;
    visit(statement.body, inner);
    continued_ = continuedOutside;
  };
  if (isLoop(statement) || statement.kind == Switch) {
    inner.loop = &statement;
    depths_[&statement] = inner.depth;
  }
  // The second round comes after the returns of the first.
  if (isLoop(statement))
    visitRound();
  if (statement.kind == Declare)
    depths_[statement.variable] = position.depth;
  if (statement.value)
    visit(*statement.value, isLoop(statement) ? inner : position);
  if (statement.kind == Declare && statement.value) {
    raise(statement.variable, of(*statement.value));
    if (!statement.variable->isChanged)
      fixedValues_[statement.variable] = &*statement.value;
  } else if (statement.kind == Return) {
    raise(position.function, inner.branch);
    returned_ = std::max(returned_, position.branch);
  } else if (statement.kind == Break && position.depth > depths_[position.loop]) {
    raise(position.loop, position.branch);
  } else if (statement.kind == Continue) {
    continued_ = std::max(continued_, position.branch);
  }
  if (isLoop(statement))
    visitRound();
  else
    visit(statement.body, inner);
  visit(statement.otherwise, inner);
  if (statement.step)
    visit(*statement.step, inner);
}

void Divergence::visit(const Expression &expression, Position position) {
  const bool isLazy =
      expression.kind == Kind::Conditional || expression.text == "&&" || expression.text == "||";
  Position inner = position;
  for (const Expression &operand : expression.operands) {
    visit(operand, inner);
    if (isLazy)
      inner = position.within(of(expression.operands[0]));
  }
  if (isWrite(expression) || expression.kind == Kind::AddressOf)
    if (const device::Variable *variable = device::variableAt(expression.operands[0]);
        variable && variable->space == device::Space::Private) {
      if (isWrite(expression))
        raise(variable,
              std::max(of(expression),
                       position.depth > depths_[variable] ? position.branch : Varies::Never));
      else if (isScalar(variable->type))
        raise(variable, Varies::ByLane);
    }
  if (expression.kind != Kind::Call && expression.kind != Kind::Intrinsic)
    return;

  Absence absence = entries_[position.function];
  absence.branch = std::max(absence.branch, position.branch);
  Varies &afterReturns = position.function->isKernel ? absence.exit : absence.branch;
  afterReturns = std::max(afterReturns, returned_);
  absences_[&expression] = absence;
  if (!expression.function)
    return;
  Absence &entry = entries_[expression.function];
  isChanged_ |= entry.branch < absence.branch || entry.exit < absence.exit;
  entry = {std::max(entry.branch, absence.branch), std::max(entry.exit, absence.exit)};
  for (const auto &[argument, parameter] :
       llvm::zip(expression.operands, expression.function->parameters))
    raise(parameter, of(argument));
}

} // namespace opencuda::migrate::sycl
