// CG001. The statements after a launch are those that run after it: past the end of its block, and
// past the end of its function into every caller.
#include "driver/lint/rules/LaunchErrors.h"

#include "driver/lint/model/Flow.h"
#include "driver/lint/rules/Checks.h"

#include <algorithm>

namespace opencuda::lint {
namespace {

using enum Node::Kind;

constexpr unsigned statementsToCheck = 5;
constexpr unsigned deepestCaller = 4;
constexpr llvm::StringRef errorChecks[] = {"cudaGetLastError", "cudaPeekAtLastError",
                                           "cudaDeviceSynchronize"};

bool isErrorCheck(const Node *node) {
  return std::ranges::count(errorChecks, node->calleeName()) > 0;
}

bool isLaunch(const Node *node) { return node->is(Launch); }

/// In a caller, a helper with launches of its own is taken to check only those.
bool holdsCheck(const Node &statement, bool inCaller) {
  return findIn(statement, [&](const Node &node) {
    if (isErrorCheck(&node))
      return true;
    if (!node.is(Call) || !node.callee)
      return false;
    const std::vector<const Function *> helpers = reachedFrom({node.callee});
    const auto someHelperHas = [&](bool (*test)(const Node *)) {
      return std::ranges::any_of(helpers, [&](const Function *helper) {
        return std::ranges::any_of(helper->nodes, test);
      });
    };
    return someHelperHas(isErrorCheck) && !(inCaller && someHelperHas(isLaunch));
  });
}

/// Null after the function's last statement.
const Node *nextStatement(const Node &after) {
  for (const Node *node = &after; node && node->parent;) {
    const Node &parent = *node->parent;
    const auto next = std::ranges::find(parent.children, node) + 1;
    const bool isSequence = parent.is(Block) || parent.is(Switch) || parent.text == ",";
    if (node->is(Return))
      break;
    if (!isSequence || next == parent.children.end())
      node = &parent;
    else if ((*next)->is(Break) || (*next)->is(Continue))
      node = targetOf(**next);
    else
      return *next;
  }
  return nullptr;
}

bool isCheckedAfter(const Node &start, unsigned statements, unsigned depth) {
  for (const Node *node = nextStatement(start); node; node = nextStatement(*node)) {
    if (holdsCheck(*node, depth > 0))
      return true;
    if (--statements == 0)
      return false;
  }
  const std::vector<const Node *> &calls = start.function->calls;
  return !calls.empty() && depth < deepestCaller &&
         std::ranges::all_of(
             calls,
             [&](const Node *call) {
               return call->function && isCheckedAfter(*call, statements, depth + 1);
             });
}

std::string keyOf(const Function &function) {
  return function.name + "/" + std::to_string(function.parameters.size());
}

} // namespace

Handover handoverOf(const Node &launch) {
  unsigned left = statementsToCheck;
  for (const Node *node = nextStatement(launch); node && left > 0; node = nextStatement(*node))
    --left;
  return launch.function->calls.empty() ? Handover{keyOf(*launch.function), left} : Handover{};
}

CheckDistances checkDistancesIn(const CodeTree &program) {
  CheckDistances distances;
  for (const Node *call : program.nodesOf(Call)) {
    if (!call->callee || call->callee->body || call->callee->isLibrary || call->function->isPattern)
      continue;
    unsigned &distance = distances.try_emplace(keyOf(*call->callee), 1).first->second;
    while (distance <= statementsToCheck && !isCheckedAfter(*call, distance, 1))
      ++distance;
  }
  return distances;
}

void checkLaunchErrors(const Subject &subject) {
  for (const Node *launch : subject.program.nodesOf(Launch))
    if (!isCheckedAfter(*launch, statementsToCheck, 0))
      subject.reporter.report(
          Rule::UncheckedLaunch, *launch,
          (launch->callee ? "the launch of '" + launch->callee->name + "'" : "this launch") +
              " has no cudaGetLastError, cudaPeekAtLastError or cudaDeviceSynchronize in the next "
              "five statements",
          "a launch returns no status: test cudaGetLastError() right after it");
}

} // namespace opencuda::lint
