#include "tools/migrate/opencl/warps/Collectives.h"

#include "tools/migrate/model/DeviceBuild.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;
using enum Collective::Bystander;

constexpr Collective collectives[] = {
    {"__syncthreads", false, AsItIs, ""},
    {"__syncthreads_count", false, VotesFalse, "count"},
    {"__syncthreads_or", false, VotesFalse, "vote"},
    {"__syncthreads_and", false, VotesTrue, "vote"},
    {"__syncwarp", true, AsItIs, ""},
    {"__shfl_sync", true, AsItIs, "shuffled"},
    {"__shfl_up_sync", true, AsItIs, "shuffled"},
    {"__shfl_down_sync", true, AsItIs, "shuffled"},
    {"__shfl_xor_sync", true, AsItIs, "shuffled"},
    {"__ballot_sync", true, VotesFalse, "ballot"},
    {"__any_sync", true, VotesFalse, "vote"},
    {"__all_sync", true, VotesTrue, "vote"},
    {"__uni_sync", true, LeavesMask, "vote"},
    {"__match_any_sync", true, LeavesMask, "peers"},
    {"__match_all_sync", true, LeavesMask, "peers"},
    {"__reduce_add_sync", true, LeavesMask, "reduced"},
    {"__reduce_min_sync", true, LeavesMask, "reduced"},
    {"__reduce_max_sync", true, LeavesMask, "reduced"},
    {"__reduce_and_sync", true, LeavesMask, "reduced"},
    {"__reduce_or_sync", true, LeavesMask, "reduced"},
    {"__reduce_xor_sync", true, LeavesMask, "reduced"},
    // It has no mask to leave: the result is the mask.
    {"__activemask", true, LeavesMask, "activeLanes"},
};

} // namespace

const Collective *findCollective(const Expression &expression) {
  if (expression.kind != Expression::Kind::Intrinsic)
    return nullptr;
  const auto *row = std::ranges::find(collectives, expression.text, &Collective::name);
  return row == std::end(collectives) ? nullptr : row;
}

bool isShortCircuit(const Expression &expression) {
  return expression.kind == Expression::Kind::Conditional ||
         (expression.kind == Expression::Kind::Binary &&
          (expression.text == "&&" || expression.text == "||"));
}

Expression makeFullMask() {
  return {.type = unsignedType(), .text = "0xffffffff", .integer = UINT32_MAX};
}

Expression makeBallot(Expression condition) {
  return makeIntrinsic("__ballot_sync", unsignedType(),
                       {makeFullMask(), makeCast(std::move(condition), integerType())});
}

Expression makeGroupAny(Expression condition) {
  return makeCast(makeIntrinsic("__syncthreads_or", integerType(),
                                {makeCast(std::move(condition), integerType())}),
                  boolType());
}

FunctionsWith::FunctionsWith(const std::deque<Function> &functions, Test test) : test_(test) {
  for (size_t known = SIZE_MAX; known != functions_.size();) {
    known = functions_.size();
    for (const Function &function : functions)
      if (occurIn(function.body))
        functions_.insert(&function);
  }
}

bool FunctionsWith::areChosenBy(const Expression &expression) const {
  return isShortCircuit(expression) &&
         llvm::any_of(llvm::drop_begin(expression.operands),
                      [&](const Expression &side) { return occurIn(side); });
}

llvm::ArrayRef<Statement> FunctionsWith::throughLast(llvm::ArrayRef<Statement> statements) const {
  while (!statements.empty() && !occurIn(statements.back()))
    statements = statements.drop_back();
  return statements;
}

} // namespace opencuda::migrate::opencl
