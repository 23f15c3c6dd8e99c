#include "tools/migrate/opencl/warps/Pocl.h"

#include "tools/migrate/opencl/warps/Uniformity.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

constexpr const char *Workaround = R"(
// With optimisation, PoCL 3.1 miscompiles barriers under some kinds of control flow, which these
// kernels have. The host looks for this name, and then builds with -cl-opt-disable on PoCL.
#define UNOPTIMISED_ON_POCL
)";

bool isFixed(const Expression &condition) {
  return !anyExpression(condition, [](const Expression &each) {
    return each.variable || each.function || each.kind == Expression::Kind::Intrinsic ||
           (each.kind == Expression::Kind::Builtin && each.text != "warpSize");
  });
}

bool hasConditionalBarrier(const Function &function, const FunctionsWith &collectives) {
  const auto isConditional = [&](const Statement &each) {
    if (!collectives.occurIn(each))
      return false;
    const Jumps jumps = jumpsOutOf(each.body);
    if (isLoop(each))
      return jumps.breaks || jumps.continues || jumps.returns ||
             (each.value && collectives.occurIn(*each.value));
    return (collectives.occurIn(each.body) || collectives.occurIn(each.otherwise)) && each.value &&
           !isFixed(*each.value);
  };
  const auto isChosen = [&](const Expression &each) { return collectives.areChosenBy(each); };
  const llvm::ArrayRef<Statement> head = collectives.throughLast(function.body);
  return anyStatement(head, isConditional) || anyExpression(head, isChosen) ||
         (!head.empty() && jumpsOutOf(head.drop_back()).returns);
}

bool holdsLoop(const Statements &statements) {
  const Function holder{.body = statements};
  return llvm::any_of(reachableFrom(holder),
                      [](const Function *each) { return anyStatement(each->body, isLoop); });
}

bool hasLoopInDivergentLoop(const Function &function, const Uniformity &uniformity) {
  return anyStatement(function.body, [&](const Statement &each) {
    return isLoop(each) && uniformity.diverges(each) && holdsLoop(each.body);
  });
}

} // namespace

std::string workAroundPocl(const std::deque<Function> &functions) {
  Uniformity uniformity(functions);
  uniformity.update();
  for (const Function &kernel : functions)
    if (kernel.isKernel && uniformity.collectives().contains(kernel))
      for (const Function *each : reachableFrom(kernel))
        if (hasConditionalBarrier(*each, uniformity.collectives()) ||
            hasLoopInDivergentLoop(*each, uniformity))
          return Workaround;
  return "";
}

} // namespace opencuda::migrate::opencl
