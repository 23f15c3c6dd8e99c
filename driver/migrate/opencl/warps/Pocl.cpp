#include "driver/migrate/opencl/warps/Pocl.h"

#include "driver/migrate/opencl/warps/Uniformity.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

constexpr const char *Workaround = R"(
// With optimisation, PoCL 3.1 miscompiles barriers that lie in branches, or in loops that are left
// by a jump. These kernels have some.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang optimize off
#endif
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
      return jumps.breaks || jumps.continues || jumps.returns;
    return (collectives.occurIn(each.body) || collectives.occurIn(each.otherwise)) && each.value &&
           !isFixed(*each.value);
  };
  const auto isChosen = [&](const Expression &each) { return collectives.areChosenBy(each); };
  const llvm::ArrayRef<Statement> head = collectives.throughLast(function.body);
  return anyStatement(head, isConditional) || anyExpression(head, isChosen) ||
         (!head.empty() && jumpsOutOf(head.drop_back()).returns);
}

} // namespace

std::string workAroundPocl(const std::deque<Function> &functions) {
  const FunctionsWith collectives(functions, isCollective);
  const auto isAffected = [&](const Function &f) { return hasConditionalBarrier(f, collectives); };
  return llvm::any_of(functions, isAffected) ? Workaround : "";
}

} // namespace opencuda::migrate::opencl
