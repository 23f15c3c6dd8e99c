#include "driver/lint/model/CodeTree.h"

#include <set>

namespace opencuda::lint {

llvm::StringRef Node::calleeName() const {
  return is(Kind::Call) && callee ? llvm::StringRef(callee->name) : "";
}

const Node *Node::argument(size_t index) const {
  const size_t configuration = is(Kind::Launch) ? 4 : 0;
  return index + configuration < children.size() ? children[index] : nullptr;
}

bool Node::contains(const Node &other) const {
  const Node *node = &other;
  while (node && node != this)
    node = node->parent;
  return node != nullptr;
}

bool Node::isDirective(llvm::StringRef word) const {
  for (llvm::StringRef rest = is(Kind::Directive) ? text : ""; !rest.empty();
       rest = rest.split(' ').second)
    if (rest.split(' ').first == word)
      return true;
  return false;
}

bool Node::isTargetRegion() const {
  return isDirective("target") && !isDirective("data") && !isDirective("update");
}

std::vector<const Node *> CodeTree::nodesOf(Node::Kind kind) const {
  std::vector<const Node *> found;
  for (const Node &node : nodes)
    if (node.is(kind) && node.function && !node.function->isLibrary)
      found.push_back(&node);
  return found;
}

std::vector<const Function *> reachedFrom(std::vector<const Function *> roots) {
  std::set<const Function *> seen(roots.begin(), roots.end());
  for (size_t next = 0; next < roots.size(); ++next)
    for (const Node *node : roots[next]->nodes)
      if (node->callee && (node->is(Node::Kind::Call) || node->is(Node::Kind::Lambda)) &&
          seen.insert(node->callee).second)
        roots.push_back(node->callee);
  return roots;
}

} // namespace opencuda::lint
