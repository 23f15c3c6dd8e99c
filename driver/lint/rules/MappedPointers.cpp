// CG010. A region finds a pointer's data if any construct has put it on the device, so the rule
// looks for one in the whole file.
#include "driver/lint/model/Values.h"
#include "driver/lint/rules/Checks.h"

#include <algorithm>

namespace opencuda::lint {
namespace {

using enum Node::Kind;

constexpr unsigned deepestCopy = 4;

/// Whether the address in `node` is read or written through, here or in a copy of it.
bool isFollowed(const Node &node, unsigned depth = 0) {
  const Node *user = node.parent;
  if (!user || depth > deepestCopy)
    return false;
  if (user->is(Deref) || user->is(Index))
    return !user->parent->is(AddressOf) || isFollowed(*user->parent, depth);
  if (user->is(Operator) && user->shape == Shape::Pointer)
    return isFollowed(*user, depth);

  const Variable *copy = user->is(Declare) ? user->variable : nullptr;
  if (user->is(Call) && user->callee) {
    const size_t index = std::ranges::find(user->children, &node) - user->children.begin();
    if (index >= user->callee->parameters.size() || user->calleeName().starts_with("omp_"))
      return false;
    if (!user->callee->isOpen())
      return true;
    copy = user->callee->parameters[index];
  }
  return copy && std::ranges::any_of(copy->uses, [&](const Node *use) {
           return use->is(Ref) && isFollowed(*use, depth + 1);
         });
}

/// The pointer or array of a section, or else the item itself.
const Node &baseOf(const Node &item) {
  const Node *base = &item;
  while (base->is(Index) || base->is(Deref))
    base = base->children.front();
  return *base;
}

bool isLocalTo(const Node &region, const Variable &variable) {
  return std::ranges::any_of(variable.uses, [&](const Node *use) {
    const Node *user = use->parent;
    const bool isSet =
        use->is(Declare) || (user->is(Assign) && user->text == "=" && &(*user)[0] == use);
    return isSet && region.contains(*use);
  });
}

class MappingCheck {
public:
  explicit MappingCheck(const Subject &subject)
      : subject_(subject), directives_(subject.program.nodesOf(Directive)) {
    for (const Node *call : subject.program.nodesOf(Call))
      if (call->calleeName() == "omp_target_associate_ptr" && call->argument(0))
        associated_.push_back(call->argument(0));
  }

  void run() {
    for (const Node *region : directives_)
      if (region->isTargetRegion())
        checkRegion(*region);
  }

private:
  void checkRegion(const Node &region) {
    std::vector<Steps> seen;
    for (const Node *node : region.function->nodes) {
      if (node->shape != Shape::Pointer || !(node->is(Ref) || node->is(Member)) ||
          !region.contains(*node))
        continue;
      const Steps path = pathOf(*node);
      if (!path.empty() && std::ranges::count(seen, path) == 0 && isFollowed(*node)) {
        seen.push_back(path);
        checkPointer(region, *node, path);
      }
    }
  }

  void checkPointer(const Node &region, const Node &pointer, const Steps &path) {
    const Variable &root = *path.front();
    // Clang maps what a reference or `this` leads to.
    const bool isImplied = root.isReference || root.storage == Variable::Storage::This;
    if ((path.size() == 1 ? isImplied : subject_.program.hasMappers) || isLocalTo(region, root) ||
        root.space == Variable::Space::DeclareTarget)
      return;
    const std::vector<Origin> origins = originsOf(pointer, nullptr);
    const bool isHosts = !origins.empty() && std::ranges::all_of(origins, [](const Origin &origin) {
      return origin.memory == Memory::Outside ||
             (origin.memory == Memory::Host && !origin.source->is(String));
    });
    if (!isHosts || isMapped(region, path, origins))
      return;
    const std::string name = nameOf(path);
    subject_.reporter.report(
        Rule::UnmappedPointer, pointer,
        "the target region uses the pointer '" + name +
            "', but the data it points to is never mapped",
        "add map(tofrom: " + name + "[0:COUNT]), or is_device_ptr for device memory" +
            (origins.front().memory == Memory::Outside
                 ? "; if another file maps it, say so with map(present, alloc: " + name + "[0:1])"
                 : ""),
        &region);
  }

  bool isMapped(const Node &region, const Steps &path, const std::vector<Origin> &origins) const {
    const auto mayBeSame = [&](const Node &item, bool isSection) {
      const Node &base = baseOf(item);
      const Steps other = pathOf(base);
      if (base.shape == Shape::Pointer && !isSection)
        return false;
      if (!other.empty() && other.back() == path.back())
        return true;
      return std::ranges::any_of(origins, [&](const Origin &origin) {
        return base.shape == Shape::Pointer ? mayLeadTo(base, origin)
                                            : !other.empty() && origin.source->variable == other[0];
      });
    };
    for (const Node *directive : directives_)
      if (isInForce(*directive, region))
        for (const Clause &clause : directive->clauses)
          for (const Node *item : clause.items)
            if (!clause.implicit &&
                mayBeSame(*item, item != &baseOf(*item) || clause.name.contains("device_")))
              return true;
    return std::ranges::any_of(associated_,
                               [&](const Node *host) { return mayBeSame(*host, true); });
  }

  static bool mayLeadTo(const Node &pointer, const Origin &origin) {
    return std::ranges::any_of(originsOf(pointer, nullptr), [&](const Origin &other) {
      // A caller in another file may pass one pointer to two functions.
      const bool bothOutside = other.memory == Memory::Outside &&
                               origin.memory == Memory::Outside &&
                               other.source->function != origin.source->function;
      const bool isUntraced =
          other.memory == Memory::Unknown && pointer.parent->parent->isDirective("enter");
      return other.isSameAs(origin) || bothOutside || isUntraced;
    });
  }

  static bool isInForce(const Node &directive, const Node &region) {
    const bool isElsewhere = directive.function != region.function;
    if (directive.isDirective("enter"))
      return isElsewhere || directive.order < region.order || commonLoop(directive, region);
    return directive.isDirective("target") &&
           (directive.contains(region) || (isElsewhere && directive.text == "target data"));
  }

  const Subject &subject_;
  std::vector<const Node *> directives_;
  std::vector<const Node *> associated_;
};

} // namespace

void checkMappedPointers(const Subject &subject) {
  if (!subject.program.hasUnifiedMemory)
    MappingCheck(subject).run();
}

} // namespace opencuda::lint
