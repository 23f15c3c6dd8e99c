// CG006: only some threads of a block reach a barrier.
#include "driver/lint/model/Values.h"
#include "driver/lint/rules/Checks.h"

#include <algorithm>
#include <map>
#include <set>

#include <fnmatch.h>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::StringRef;

// Shell patterns, for a function's name followed by its type.
constexpr const char *barriers[] = {
    "__syncthreads*",
    "cooperative_groups::thread_block::sync *",
    "cooperative_groups::grid_group::sync *",
    "cooperative_groups::cluster_group::sync *",
    "cooperative_groups::sync *::thread_block &*",
    "cooperative_groups::sync *::grid_group &*",
    "cooperative_groups::sync *::cluster_group &*",
};

constexpr const char *threadValues[] = {
    "__nvvm_read_ptx_sreg_tid_*",
    "__nvvm_read_ptx_sreg_laneid *",
    "cooperative_groups::*thread_rank *",
    "cooperative_groups::*thread_index *",
    "cooperative_groups::*meta_group_rank *",
    "atomic[A-Z]*",
};

constexpr StringRef threadRegisters[] = {"%tid", "%laneid", "%warpid"};

bool calls(const Node &node, std::span<const char *const> patterns) {
  if (!node.is(Call) || !node.callee || !node.callee->isLibrary)
    return false;
  const std::string text = node.callee->name + " " + node.callee->signature;
  return std::ranges::any_of(
      patterns, [&](const char *pattern) { return fnmatch(pattern, text.c_str(), 0) == 0; });
}

/// As much of a value as `steps` lead to, where it is written out field by field.
const Node *partOf(const Node *value, std::span<const Variable *const> steps) {
  if (value->is(Aggregate) && !steps.empty() && steps.front())
    for (const Node *part : value->children)
      if (part->variable == steps.front())
        return partOf(part->children.front(), steps.subspan(1));
  return value;
}

/// Searches back from a value for anything that differs between the threads of a block.
class ThreadDependence {
public:
  /// With no frame, an argument of any caller counts.
  bool holds(const Node &node, const Frame *frame) {
    if (!seen_.emplace(&node, frame ? frame->call : nullptr).second)
      return false;
    if (node.is(Ref))
      return holdsForVariable(node, frame);
    if (node.is(Call) && node.callee && node.callee->isOpen() && node.shape != Shape::Record)
      return holdsForResult(node, frame);
    if (node.is(Assembly) && std::ranges::any_of(threadRegisters, [&](StringRef name) {
          return node.text.contains(name);
        }))
      return true;
    // The barriers that vote give every thread the same answer.
    if (calls(node, barriers))
      return false;
    const size_t skipped = node.is(Assign) && node.text == "=" ? 1 : 0;
    return calls(node, threadValues) ||
           std::any_of(node.children.begin() + skipped, node.children.end(),
                       [&](const Node *child) { return holds(*child, frame); });
  }

private:
  bool holdsForVariable(const Node &use, const Frame *frame) {
    const Variable &variable = *use.variable;
    // All threads see the same shared or global variable.
    if (variable.storage == Variable::Storage::Static)
      return variable.name == "threadIdx";
    const bool isThis = variable.storage == Variable::Storage::This;
    const ReachingWrites reaching = writesReaching(use, partTaken(use));
    for (const Write &write : reaching.writes) {
      // Other methods may have run on other objects.
      if (isThis && write.at->function != use.function)
        continue;
      const Frame inner{write.at->callee, write.at, frame};
      const Node &cause = write.value ? *partOf(write.value, write.steps) : *write.cause;
      const bool isOpaque = cause.is(Call) && !write.value;
      if (!isOpaque && (!write.escapes || cause.is(Assembly)) &&
          holds(cause, write.at == write.cause ? frame : &inner))
        return true;
      if (!isOpaque && !write.escapes && isChosenByThread(*write.at, &use, frame))
        return true;
    }
    if (isThis)
      return use.function && holdsForArgument(*use.function, 0, frame);
    return reaching.keepsArgument && holdsForArgument(*variable.owner, variable.index, frame);
  }

  /// The fields that are read of a variable, so that another field does not taint them.
  static Steps partTaken(const Node &use) {
    Steps steps;
    const Node *node = &use;
    if (((use.variable->isReference && use.variable->owner) ||
         use.variable->storage == Variable::Storage::This) &&
        use.parent->is(Deref)) {
      steps.push_back(nullptr);
      node = use.parent;
    }
    for (; node->parent && node->parent->is(Member); node = node->parent)
      steps.push_back(node->parent->variable);
    return steps;
  }

  bool holdsForArgument(const Function &function, size_t index, const Frame *frame) {
    if (function.side == Function::Side::Kernel)
      return false;
    const bool isBound = frame && frame->function == &function;
    for (const Node *call : isBound ? std::vector{frame->call} : function.calls)
      if (const Node *argument = call->argument(index);
          argument && holds(*argument, isBound ? frame->outer : nullptr))
        return true;
    return false;
  }

  bool holdsForResult(const Node &call, const Frame *frame) {
    const Frame inner{call.callee, &call, frame};
    return std::ranges::any_of(call.callee->nodes, [&](const Node *node) {
      return node->is(Return) && (holds(*node, &inner) || isChosenByThread(*node, nullptr, &inner));
    });
  }

  /// Conditions that `use` is under too do not count.
  bool isChosenByThread(const Node &node, const Node *use, const Frame *frame) {
    return std::ranges::any_of(enclosingGuards(node), [&](const Guard &guard) {
      return !(use && guard.condition->parent->contains(*use)) && holds(*guard.condition, frame);
    });
  }

  std::set<std::pair<const Node *, const Node *>> seen_;
};

class BarrierCheck {
public:
  explicit BarrierCheck(Reporter &reporter) : reporter_(reporter) {}

  void check(const Node &call) {
    const bool isBarrier = calls(call, barriers);
    if (!isBarrier && !leadsToBarrier(call))
      return;
    for (const Guard &guard : guardsOf(call))
      if (!(guard.jump && guard.jump->is(Stop)) &&
          ThreadDependence().holds(*guard.condition, nullptr))
        return report(call, isBarrier, guard);
  }

private:
  bool leadsToBarrier(const Node &call) {
    if (!call.is(Call) || !call.callee || !call.callee->isOpen())
      return false;
    const auto [entry, isNew] = leads_.try_emplace(&call, false);
    if (isNew)
      entry->second = std::ranges::any_of(call.callee->nodes, [&](const Node *node) {
        return (calls(*node, barriers) || leadsToBarrier(*node)) &&
               mayRun(*node, {call.callee, &call});
      });
    return entry->second;
  }

  void report(const Node &call, bool isBarrier, const Guard &guard) {
    const std::string subject =
        isBarrier ? "this barrier" : "the barrier in '" + call.callee->name + "'";
    const std::string condition =
        "a condition that depends on the thread, at " + reporter_.placeOf(*guard.condition, call);
    const char *jump = !guard.jump              ? nullptr
                       : guard.jump->is(Return) ? "return"
                       : guard.jump->is(Break)  ? "break"
                                                : "continue";
    reporter_.report(Rule::DivergentBarrier, call,
                     jump ? subject + " is skipped by a " + jump + " under " + condition
                          : subject + " is under " + condition,
                     "every thread of the block must reach it: keep the work under the condition, "
                     "and the barrier outside");
  }

  Reporter &reporter_;
  std::map<const Node *, bool> leads_;
};

} // namespace

void checkBarriers(const Subject &subject) {
  BarrierCheck barrierCheck(subject.reporter);
  for (const Node *call : subject.program.nodesOf(Call))
    if (call->function->side != Function::Side::Host)
      barrierCheck.check(*call);
}

} // namespace opencuda::lint
