#include "tests/nesting/Nesting.h"

#include <algorithm>
#include <span>

namespace opencuda::nesting {
namespace {

using enum Leaf;

struct Construct {
  const char *name;
  bool isLoop;
  /// What may come directly inside it, and which of those it can share a pragma with.
  std::vector<Leaf> inner;
  std::vector<Leaf> combinesWith;
};

/// In the order of Leaf.
const Construct constructs[] = {
    {"target", false, {Teams, Parallel, For, Simd, ThreadLoop, Taskloop}, {Teams, Parallel, Simd}},
    {"teams", false, {Distribute, TeamsLoop, Parallel}, {Distribute, TeamsLoop}},
    {"distribute", true, {Parallel, For, Simd, ThreadLoop}, {Parallel, Simd}},
    {"loop", true, {Parallel, Simd, ThreadLoop}, {}},
    {"parallel", false, {For, ParallelLoop, Simd, ThreadLoop}, {For, ParallelLoop}},
    {"for", true, {Simd, ThreadLoop, Taskloop}, {Simd}},
    {"loop", true, {Simd, ThreadLoop}, {}},
    {"simd", true, {}, {}},
    {"loop", true, {}, {}},
    {"taskloop", true, {}, {}},
};

const Construct &describe(Leaf leaf) { return constructs[static_cast<int>(leaf)]; }

bool contains(std::span<const Leaf> leaves, Leaf leaf) {
  return std::ranges::find(leaves, leaf) != leaves.end();
}

/// `distribute parallel` exists only as the start of `distribute parallel for`.
bool isComplete(const Directive &directive) {
  return !directive.has(Distribute) || directive.has(Parallel) == directive.has(For);
}

void extend(const Nesting &nesting, std::vector<Nesting> &all) {
  if (std::ranges::all_of(nesting, isComplete))
    all.push_back(nesting);
  const Construct &last = describe(nesting.back().leaves.back());
  for (Leaf leaf : last.inner) {
    Nesting split = nesting;
    split.push_back({{leaf}});
    extend(split, all);
  }
  for (Leaf leaf : last.combinesWith) {
    Nesting combined = nesting;
    combined.back().leaves.push_back(leaf);
    extend(combined, all);
  }
}

} // namespace

bool Directive::has(Leaf leaf) const { return contains(leaves, leaf); }

bool Directive::hasLoop() const {
  return std::ranges::any_of(leaves, [](Leaf leaf) { return describe(leaf).isLoop; });
}

bool Directive::hasAny(std::initializer_list<Leaf> some) const {
  return std::ranges::find_first_of(leaves, some) != leaves.end();
}

bool Directive::hasGenericLoop() const { return hasAny({TeamsLoop, ParallelLoop, ThreadLoop}); }

bool Directive::isConcurrent() const {
  return hasAny({Teams, Parallel, Simd, Taskloop}) || hasGenericLoop();
}

bool Directive::sharesOuterWork() const {
  return contains({{Distribute, TeamsLoop, For, ParallelLoop}}, leaves.front());
}

std::string Directive::name() const {
  std::string text;
  for (Leaf leaf : leaves)
    text.append(text.empty() ? "" : " ").append(describe(leaf).name);
  return has(ThreadLoop) ? text + " bind(thread)" : text;
}

bool has(const Nesting &nesting, Leaf leaf) {
  return std::ranges::any_of(nesting, [leaf](const Directive &each) { return each.has(leaf); });
}

std::vector<Nesting> allNestings() {
  std::vector<Nesting> all;
  extend({Directive{{Target}}}, all);
  return all;
}

} // namespace opencuda::nesting
