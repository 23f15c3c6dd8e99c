#include "driver/lint/model/Flow.h"

#include <algorithm>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using Role = Node::Role;
using Storage = Variable::Storage;

bool isBranch(const Node &node) { return node.role > Role::Condition; }

bool isJump(const Node &node) {
  return node.is(Return) || node.is(Break) || node.is(Continue) || node.is(Stop);
}

bool canSkip(const Node &jump, const Node &node) {
  const bool isEarlier = jump.order < node.order && !areAlternatives(jump, node);
  if (jump.is(Return) || jump.is(Stop))
    return !jump.contains(node) && (isEarlier || commonLoop(jump, node));
  const Node *target = targetOf(jump);
  if (!target || !target->contains(node))
    return false;
  return isEarlier || (jump.is(Break) && target->is(Loop));
}

/// A use of a variable, followed outwards through the fields and elements that are taken of it.
struct Access {
  const Node *node;
  /// From `node` to the part that was asked for.
  Steps rest;
  /// `node` is only a piece of that part.
  bool isPiece = false;
  /// `node` is one of several elements, which are not told apart.
  bool isAnyElement = false;

  /// False if it turns to another part.
  bool take(const Variable *step) {
    if (rest.empty()) {
      isPiece = true;
      return step || node->shape == Shape::Array;
    }
    const bool matches = rest.front() == step;
    rest.erase(rest.begin());
    return matches;
  }

  bool climb() {
    for (; node->parent; node = node->parent) {
      const Node &parent = *node->parent;
      const bool isBase = parent.children.front() == node;
      if (parent.is(AddressOf)) {
        rest.insert(rest.begin(), nullptr);
      } else if (parent.is(Member) || parent.is(Deref) || (parent.is(Index) && isBase)) {
        isAnyElement |= parent.is(Index);
        if (!take(parent.variable))
          return false;
      } else if (parent.is(Operator) && parent.shape == Shape::Pointer && isAddress(node->shape)) {
        isAnyElement = true;
      } else {
        return true;
      }
    }
    return false;
  }
};

class WriteFinder {
public:
  /// With a callee, only its own writes count, although other methods share its `this`.
  std::vector<Write> find(const Variable &variable, const Steps &steps,
                          const Function *callee = nullptr) {
    std::vector<Write> writes;
    open_.push_back(callee);
    for (const Node *use : variable.uses) {
      if (callee && !variable.owner && use->function != callee)
        continue;
      if (use->is(Declare) && !use->children.empty())
        writes.push_back({use, use, use->children.front(), steps, /*replaces=*/true});
      else if (Access access{use, steps}; use->is(Ref) && access.climb())
        add(access, writes);
    }
    open_.pop_back();
    return writes;
  }

private:
  static constexpr size_t deepestCall = 4;

  void add(const Access &access, std::vector<Write> &writes) {
    const Node *user = access.node->parent;
    if (user->is(Assign) && user->children.front() == access.node) {
      const bool isWhole = user->text == "=" && !access.isPiece;
      writes.push_back({user, user, isWhole ? user->children.back() : nullptr, access.rest,
                        isWhole && !access.isAnyElement});
    } else if (std::ranges::count(access.rest, nullptr) == 0 || user->is(Operator) ||
               user->is(Launch) || access.node->role == Role::Condition) {
      return;
    } else if (user->is(Call)) {
      addThroughCall(access, writes);
    } else {
      writes.push_back({.at = user, .cause = user, .escapes = true});
    }
  }

  void addThroughCall(const Access &access, std::vector<Write> &writes) {
    const Node *call = access.node->parent;
    const Function *callee = call->callee;
    const size_t index = std::ranges::find(call->children, access.node) - call->children.begin();
    const Variable *parameter =
        callee && index < callee->parameters.size() ? callee->parameters[index] : nullptr;
    if (parameter && callee->isOpen() && open_.size() <= deepestCall) {
      if (std::ranges::count(open_, callee) == 0)
        for (Write &write : find(*parameter, access.rest, callee)) {
          write.at = call;
          write.replaces = false;
          writes.push_back(std::move(write));
        }
    } else if (!parameter || !parameter->pointsToConstant) {
      writes.push_back({call, call, nullptr, access.rest, !access.isPiece && !access.isAnyElement});
    }
  }

  std::vector<const Function *> open_;
};

bool alwaysPrecedes(const Node &first, const Node &second) {
  const Node *branch = branchOf(first);
  return first.function == second.function && first.order < second.order &&
         (!branch || branch->contains(second));
}

bool reaches(const Write &write, const Node &use, const Node *replacement) {
  const Node &at = *write.at;
  if (&at == replacement || at.function != use.function)
    return true;
  const Node *loop = commonLoop(at, use);
  if (loop && (write.escapes || !replacement || !loop->contains(*replacement)))
    return true;
  return at.order < use.order && !areAlternatives(at, use) &&
         (write.escapes || !replacement || at.order > replacement->order);
}

} // namespace

Steps pathOf(const Node &node) {
  if (node.is(Ref))
    return {node.variable};
  if (!node.is(Member) && !node.is(Index) && !node.is(Deref))
    return {};
  Steps path = pathOf(node[0]);
  // An array section has no type of its own.
  const bool isInArray = node[0].shape == Shape::Array || node[0].shape == Shape::Other;
  if (!path.empty() && (node.is(Member) || !isInArray))
    path.push_back(node.variable);
  return path;
}

std::string nameOf(const Steps &path) {
  std::string name;
  for (size_t i = 0; i < path.size(); ++i)
    if (path[i] && i == 0)
      name = path[i]->name;
    else if (path[i])
      name.append(path[i - 1] || (i == 2 && path[0]->isReference) ? "." : "")
          .append(name.ends_with('.') ? "" : "->")
          .append(path[i]->name);
  return name;
}

std::vector<Guard> enclosingGuards(const Node &node) {
  std::vector<Guard> guards;
  for (const Node *branch = branchOf(node); branch; branch = branchOf(*branch->parent))
    for (const Node *sibling : branch->parent->children)
      if (sibling->role == Role::Condition)
        guards.push_back({sibling, branch->role == Role::Sometimes
                                       ? std::nullopt
                                       : std::optional(branch->role == Role::WhenTrue)});
  return guards;
}

std::vector<Guard> guardsOf(const Node &node) {
  std::vector<Guard> guards = enclosingGuards(node);
  for (const Node *jump : node.function->nodes) {
    if (!isJump(*jump) || !canSkip(*jump, node))
      continue;
    std::vector<Guard> own = enclosingGuards(*jump);
    std::erase_if(own, [&](const Guard &guard) { return guard.condition->parent->contains(node); });
    for (const Guard &guard : own) {
      const bool decidesAlone = own.size() == 1 && guard.needs && jump->order < node.order;
      guards.push_back(
          {guard.condition, decidesAlone ? std::optional(!*guard.needs) : std::nullopt, jump});
    }
  }
  return guards;
}

const Node *targetOf(const Node &jump) {
  const Node *target = jump.parent;
  while (target && !target->is(Loop) && !(target->is(Switch) && jump.is(Break)))
    target = target->parent;
  return target;
}

const Node *branchOf(const Node &node) {
  const Node *branch = &node;
  while (branch && !isBranch(*branch))
    branch = branch->parent;
  return branch;
}

const Node *commonLoop(const Node &first, const Node &second) {
  const Node *loop = first.parent;
  while (loop && !(loop->is(Loop) && loop->contains(second)))
    loop = loop->parent;
  return loop;
}

bool areAlternatives(const Node &first, const Node &second) {
  for (const Node *branch = branchOf(first); branch && !branch->contains(second);
       branch = branchOf(*branch->parent)) {
    const Node &choice = *branch->parent;
    const bool endsCase =
        choice.is(Switch) && !branch->children.empty() &&
        (branch->children.back()->is(Break) || branch->children.back()->is(Return));
    if ((choice.is(If) || endsCase) && choice.contains(second) && !choice[0].contains(second))
      return true;
  }
  return false;
}

ReachingWrites writesReaching(const Node &use, const Steps &steps) {
  const Variable &variable = *use.variable;
  ReachingWrites reaching{WriteFinder().find(variable, steps), variable.owner != nullptr};
  if (variable.storage > Storage::Parameter || !use.function || use.function->hasGoto)
    return reaching;
  const Node *replacement = nullptr;
  for (const Write &write : reaching.writes)
    if (write.replaces && alwaysPrecedes(*write.at, use) &&
        (!replacement || write.at->order > replacement->order))
      replacement = write.at;
  std::erase_if(reaching.writes,
                [&](const Write &write) { return !reaches(write, use, replacement); });
  reaching.keepsArgument &= !replacement;
  return reaching;
}

} // namespace opencuda::lint
