#include "tools/migrate/opencl/warps/Lockstep.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/opencl/warps/Locals.h"
#include "tools/migrate/opencl/warps/Uniformity.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isVolatile(const Expression &place) {
  if (place.kind == Expression::Kind::Member)
    return place.type.isVolatile || isVolatile(place.operands[0]);
  return place.type.isVolatile && isPlace(place);
}

bool mayReadVolatile(const Expression &value) {
  return anyExpression(value, [](const Expression &e) { return isVolatile(e) || e.function; });
}

bool isBarrier(const Statement &statement) {
  return statement.kind == Statement::Kind::Evaluate && findCollective(*statement.value) &&
         statement.value->type.kind == Type::Kind::Void;
}

/// The variables that are shared, or may hold a pointer to one that is.
class SharedMemory {
public:
  explicit SharedMemory(const std::deque<Function> &functions) {
    for (size_t known = SIZE_MAX; known != holders_.size();) {
      known = holders_.size();
      for (const Function &function : functions) {
        forEachStatement(function.body, [&](const Statement &each) {
          if (each.variable && each.value)
            flow(each.variable, *each.value);
        });
        forEachExpression(function.body, [&](const Expression &each) { flowWithin(each); });
      }
    }
  }

  /// Of a place, or of a value that holds a pointer.
  bool isBehind(const Expression &expression) const {
    if (expression.variable)
      return holds(expression.variable);
    if (expression.function && anyExpression(expression.function->body, [&](const Expression &e) {
          return e.variable && holds(e.variable);
        }))
      return true;
    return llvm::any_of(expression.operands, [&](const Expression &operand) {
      return (expression.kind == Expression::Kind::AddressOf || !isArithmetic(operand.type)) &&
             isBehind(operand);
    });
  }

private:
  bool holds(const Variable *variable) const {
    return variable->space == Space::Shared || variable->space == Space::DynamicShared ||
           holders_.contains(variable);
  }

  void flow(const Variable *to, const Expression &from) {
    if (to && !isArithmetic(from.type) && isBehind(from))
      holders_.insert(to);
  }

  void flowWithin(const Expression &expression) {
    if (expression.kind == Expression::Kind::Assign)
      flow(variableAt(expression.operands[0]), expression.operands[1]);
    if (expression.function)
      for (const auto &[to, from] : llvm::zip(expression.function->parameters, expression.operands))
        flow(to, from);
  }

  std::set<const Variable *> holders_;
};

/// What a write stores; unset if that cannot be said without doing something twice.
std::optional<Expression> storedValue(const Expression &write) {
  const Expression &place = write.operands[0];
  if (write.text == "=")
    return write.operands[1];
  if (!isArithmetic(place.type) || anyExpression(place, [](const Expression &each) {
        return isWrite(each) || each.function || each.text.starts_with("atomic");
      }))
    return std::nullopt;
  const bool isAssign = write.kind == Expression::Kind::Assign;
  const Expression right = isAssign ? write.operands[1] : makeCast(makeInteger(1), place.type);
  const std::string symbol = write.text.substr(0, write.text.size() - 1);
  const bool isShift = symbol.size() == 2;
  return makeCast(makeBinary(symbol, isShift ? place : makeCast(place, right.type), right),
                  place.type);
}

class Synchroniser {
public:
  Synchroniser(const SharedMemory &shared, Locals &locals, std::vector<Note> &notes)
      : shared_(shared), locals_(locals), notes_(notes) {}

  void rewrite(Statements &statements) {
    Statements out;
    for (Statement &each : statements) {
      rewrite(each.body);
      rewrite(each.otherwise);
      if (isBarrier(each) && !out.empty() && isBarrier(out.back()) &&
          out.back().value->place.empty())
        out.pop_back();
      const size_t first = out.size();
      const bool isEvaluate = each.kind == Statement::Kind::Evaluate;
      const bool isSplit = (isEvaluate || each.variable) && each.value &&
                           splitStores(*each.value, /*isUsed=*/!isEvaluate, out);
      warnOfStores(each);
      if (first < out.size())
        out[first].comments = std::exchange(each.comments, {});
      if (!isSplit || !isEvaluate)
        out.push_back(std::move(each));
    }
    statements = std::move(out);
  }

private:
  bool isLockstepStore(const Expression &expression) const {
    return isWrite(expression) && isVolatile(expression.operands[0]) &&
           shared_.isBehind(expression.operands[0]);
  }

  static void synchronise(Statements &out) {
    if (out.empty() || !isBarrier(out.back()))
      out.push_back(makeEvaluate(makeIntrinsic("__syncwarp", voidType(), {makeFullMask()})));
  }

  static void store(Expression write, Statements &out) {
    synchronise(out);
    out.push_back(makeEvaluate(std::move(write)));
    synchronise(out);
  }

  /// Moves the stores of a chain of assignments to `out`, and says whether the outermost was one.
  bool splitStores(Expression &expression, bool isUsed, Statements &out) {
    if (expression.kind == Expression::Kind::Assign || expression.kind == Expression::Kind::Cast)
      splitStores(expression.operands.back(), true, out);
    if (!isLockstepStore(expression) || (isUsed && expression.kind == Expression::Kind::Postfix))
      return false;
    // Each lane may update a place of its own, once the others have read it.
    if (!isUsed && !mayReadVolatile(expression.operands.back())) {
      store(std::exchange(expression, makeBool(false)), out);
      return true;
    }
    std::optional<Expression> value = storedValue(expression);
    if (!value)
      return false;
    const Variable &next = locals_.addConstant("next", value->type);
    out.push_back(makeDeclare(next, std::move(value)));
    store(makeAssign(expression.operands[0], makeVariable(next)), out);
    expression = makeVariable(next);
    return true;
  }

  void warnOfStores(const Statement &statement) {
    const auto warn = [&](const Expression &each) {
      if (isLockstepStore(each))
        notes_.push_back({Note::Kind::Warning, each.place, "volatile",
                          "this store to volatile shared memory is not ordered with the rest of "
                          "the warp, which does not run in lockstep in OpenCL"});
    };
    forEachExpression(statement.start, warn);
    for (const auto *part : {&statement.value, &statement.step})
      if (*part)
        forEachExpression(**part, warn);
  }

  const SharedMemory &shared_;
  Locals &locals_;
  std::vector<Note> &notes_;
};

/// A loop that only another thread can end.
bool isSpinWait(const Statement &loop) {
  const auto polls = [](const Expression &each) {
    return isVolatile(each) ||
           (each.kind == Expression::Kind::Intrinsic && each.text.starts_with("atomic"));
  };
  return isLoop(loop) && loop.value && !loop.step && anyExpression(*loop.value, polls) &&
         !anyExpression(loop, [](const Expression &e) { return isWrite(e) || e.function; });
}

} // namespace

void synchroniseVolatileStores(const Module &module, Lowered &lowered) {
  const SharedMemory shared(lowered.functions);
  for (Function &function : lowered.functions) {
    forEachStatement(function.body, [&](const Statement &each) {
      if (isSpinWait(each))
        lowered.notes.push_back({Note::Kind::Warning, each.value->place, "spin wait",
                                 "this spin wait may never end, since OpenCL does not promise that "
                                 "other work-items run meanwhile"});
    });
    Locals locals(module, function, lowered.locals);
    Synchroniser(shared, locals, lowered.notes).rewrite(function.body);
  }
}

} // namespace opencuda::migrate::opencl
