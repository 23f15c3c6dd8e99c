#include "driver/lint/model/Values.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>

namespace opencuda::lint {
namespace {

using llvm::StringRef;
using enum Node::Kind;
using Integer = std::optional<int64_t>;
using Space = Variable::Space;

struct Allocator {
  StringRef name;
  Memory memory;
};

/// Each returns the pointer, or writes it through an argument.
constexpr Allocator allocators[] = {
    {"malloc", Memory::Host},
    {"calloc", Memory::Host},
    {"realloc", Memory::Host},
    {"aligned_alloc", Memory::Host},
    {"posix_memalign", Memory::Host},
    {"__builtin_alloca", Memory::Host},
    {"operator new", Memory::Host},
    {"operator new[]", Memory::Host},
    {"cudaMallocHost", Memory::Pinned},
    {"cudaHostAlloc", Memory::Pinned},
    {"cudaMalloc", Memory::Device},
    {"cudaMallocPitch", Memory::Device},
    {"cudaMallocAsync", Memory::Device},
    {"cudaGetSymbolAddress", Memory::Device},
    {"cudaGraphicsResourceGetMappedPointer", Memory::Device},
    {"omp_target_alloc", Memory::Device},
    {"cudaMallocManaged", Memory::Managed},
    {"cudaHostGetDevicePointer", Memory::Managed},
};

Memory allocatedBy(const Node &call) {
  const auto *found = std::ranges::find(allocators, call.calleeName(), &Allocator::name);
  return found == std::end(allocators) || call.callee->isOpen() ? Memory::Unknown : found->memory;
}

struct Arithmetic {
  StringRef spelling;
  int64_t (*apply)(int64_t, int64_t);
};

/// Operands are sizes, from 0 to 2^31, so nothing overflows. A negative result means none.
constexpr Arithmetic arithmetic[] = {
    {"+", [](int64_t a, int64_t b) { return a + b; }},
    {"-", [](int64_t a, int64_t b) { return a - b; }},
    {"*", [](int64_t a, int64_t b) { return a * b; }},
    {"/", [](int64_t a, int64_t b) { return b ? a / b : -1; }},
    {"%", [](int64_t a, int64_t b) { return b ? a % b : -1; }},
    {"<<", [](int64_t a, int64_t b) { return b < 32 ? a << b : -1; }},
    {">>", [](int64_t a, int64_t b) { return b < 32 ? a >> b : -1; }},
    {"&", [](int64_t a, int64_t b) { return a & b; }},
    {"|", [](int64_t a, int64_t b) { return a | b; }},
    {"<", [](int64_t a, int64_t b) { return int64_t{a < b}; }},
    {">", [](int64_t a, int64_t b) { return int64_t{a > b}; }},
    {"<=", [](int64_t a, int64_t b) { return int64_t{a <= b}; }},
    {">=", [](int64_t a, int64_t b) { return int64_t{a >= b}; }},
    {"==", [](int64_t a, int64_t b) { return int64_t{a == b}; }},
    {"!=", [](int64_t a, int64_t b) { return int64_t{a != b}; }},
};

Steps prefixed(const Variable *step, Steps steps) {
  steps.insert(steps.begin(), step);
  return steps;
}

/// Inside the construct, such a name stands for the device's address.
bool isSwappedForDevice(const Node &use) {
  for (const Node *outer = use.parent; outer; outer = outer->parent)
    for (const Clause &clause : outer->clauses)
      for (const Node *item : clause.items)
        if (const Steps path = pathOf(*item);
            clause.name.starts_with("use_device_") && !path.empty() && path[0] == use.variable)
          return true;
  return false;
}

class Tracer {
public:
  /// Gets each node that makes the value, or null for an unknown one.
  using Visit = llvm::function_ref<void(const Node *, const Frame *)>;

  void trace(const Node &node, const Steps &steps, const Frame *frame, Visit visit) {
    if (--budget_ < 0 || (node.is(Ref) && isSwappedForDevice(node)))
      return visit(nullptr, frame);
    if (steps.empty() && node.shape == Shape::Array)
      return visit(&node, frame);
    if (node.is(Ref))
      return traceVariable(node, steps, frame, visit);
    if (node.is(Member) || node.is(Index) || node.is(Deref))
      return trace(node[0], prefixed(node.variable, steps), frame, visit);
    if (node.is(If))
      return traceChoice(node, steps, frame, visit);
    if (node.is(Call) && node.callee && node.callee->body && !node.callee->isVirtual &&
        node.shape != Shape::Record && allocatedBy(node) == Memory::Unknown)
      return traceResult(node, steps, frame, visit);
    if (node.is(Assign) && node.text == "=")
      return trace(node[1], steps, frame, visit);
    if (node.is(Operator) && node.shape == Shape::Pointer && node.children.size() == 2)
      return trace(node[isAddress(node[0].shape) && node.text != "," ? 0 : 1], steps, frame, visit);
    if (steps.empty())
      return visit(&node, frame);
    tracePart(node, steps, frame, visit);
  }

  Integer integer(const Node &node, const Steps &steps, const Frame *frame) {
    Integer result;
    bool agrees = true;
    trace(node, steps, frame, [&](const Node *source, const Frame *sourceFrame) {
      const Integer value = source && agrees ? compute(*source, sourceFrame) : std::nullopt;
      agrees = value && (!result || result == value);
      result = value;
    });
    return agrees ? result : std::nullopt;
  }

  void addOrigins(const Node &pointer, const Steps &steps, const Frame *frame,
                  std::vector<Origin> &origins) {
    trace(pointer, steps, frame, [&](const Node *source, const Frame *sourceFrame) {
      if (!source)
        origins.emplace_back();
      else if (source->is(String) || source->is(Contents))
        origins.push_back({Memory::Host, source});
      else if (source->is(AddressOf) || source->shape == Shape::Array)
        addPlace(source->is(AddressOf) ? (*source)[0] : *source, sourceFrame, origins);
      else if (!source->is(Constant))
        origins.push_back({source->is(Ref) ? Memory::Outside : allocatedBy(*source), source});
    });
  }

private:
  void traceVariable(const Node &use, const Steps &steps, const Frame *frame, Visit visit) {
    const ReachingWrites reaching = writesReaching(use, steps);
    for (const Write &write : reaching.writes) {
      const Node &cause = *write.cause;
      if (write.value)
        trace(*write.value, write.steps, frame, visit);
      else if (cause.is(Call))
        visit(write.steps == Steps{nullptr} ? &cause : nullptr, frame);
      // A pointer that moves stays in its memory.
      else if (!cause.is(Assign) || cause.text == "=" || cause.shape != Shape::Pointer)
        visit(nullptr, frame);
    }
    if (reaching.keepsArgument)
      traceArgument(use, steps, frame, visit);
    else if (reaching.writes.empty())
      visit(nullptr, frame);
  }

  void traceArgument(const Node &use, const Steps &steps, const Frame *frame, Visit visit) {
    const Variable &parameter = *use.variable;
    const bool isBound = frame && frame->function == parameter.owner;
    if (isBound ? !frame->call : parameter.owner->calls.empty())
      return visit(steps.empty() ? &use : nullptr, frame);
    for (const Node *call : isBound ? std::vector{frame->call} : parameter.owner->calls) {
      if (const Node *argument = call->argument(parameter.index))
        trace(*argument, steps, isBound ? frame->outer : nullptr, visit);
      else
        visit(nullptr, frame);
    }
  }

  void traceChoice(const Node &choice, const Steps &steps, const Frame *frame, Visit visit) {
    const Integer condition = integer(choice[0], {}, frame);
    if (!condition || *condition)
      trace(choice[1], steps, frame, visit);
    if (!condition || !*condition)
      trace(choice[2], steps, frame, visit);
  }

  void traceResult(const Node &call, const Steps &steps, const Frame *frame, Visit visit) {
    const Frame inner{call.callee, &call, frame};
    for (const Node *node : call.callee->nodes)
      if (node->is(Return) && !node->children.empty())
        trace((*node)[0], steps, &inner, visit);
  }

  void tracePart(const Node &whole, const Steps &steps, const Frame *frame, Visit visit) {
    const Steps rest(steps.begin() + 1, steps.end());
    if (whole.is(AddressOf) && !steps.front())
      return trace(whole[0], rest, frame, visit);
    if (whole.is(Aggregate)) {
      for (const Node *part : whole.children)
        if (part->variable == steps.front())
          trace((*part)[0], rest, frame, visit);
      return;
    }
    // A null pointer leads nowhere, and new memory holds only what is written to it later.
    const bool isEmpty = whole.is(Constant) || whole.calleeName() == "malloc" || whole.is(Unset);
    if (!isEmpty)
      visit(nullptr, frame);
  }

  Integer compute(const Node &node, const Frame *frame) {
    if (node.is(Constant))
      return node.value;
    if (!node.is(Operator))
      return std::nullopt;
    const Integer left = integer(node[0], {}, frame);
    if (node.text == "!" || node.text == "!!")
      return left ? Integer((*left == 0) == (node.text == "!")) : left;
    if (node.children.size() == 1)
      return node.text == "+" ? left : std::nullopt;
    const Integer right = integer(node[1], {}, frame);
    if (node.text == "&&" || node.text == "||") {
      const int64_t deciding = node.text == "||";
      const auto decides = [&](Integer side) { return side && (*side != 0) == (deciding != 0); };
      return decides(left) || decides(right) ? deciding
             : left && right                 ? Integer(!deciding)
                                             : std::nullopt;
    }
    const auto isSize = [](Integer side) { return side && *side >= 0 && *side <= 1LL << 31; };
    const auto *found = std::ranges::find(arithmetic, node.text, &Arithmetic::spelling);
    if (found == std::end(arithmetic) || !isSize(left) || !isSize(right))
      return std::nullopt;
    const int64_t result = found->apply(*left, *right);
    return result < 0 ? std::nullopt : Integer(result);
  }

  void addPlace(const Node &place, const Frame *frame, std::vector<Origin> &origins) {
    if (place.is(Member))
      return addPlace(place[0], frame, origins);
    if (place.is(Index) || place.is(Deref))
      return addOrigins(place[0], {}, frame, origins);
    // A record that is a parameter may be a constant reference to any memory.
    if (!place.is(Ref) || (place.variable->owner && place.shape == Shape::Record) ||
        isSwappedForDevice(place)) {
      origins.emplace_back();
      return;
    }
    const Space space = place.variable->space;
    origins.push_back({space == Space::Host     ? Memory::Host
                       : space == Space::Device ? Memory::Symbol
                                                : Memory::Managed,
                       &place});
  }

  /// Ends the cycles of `p = p + 1` and of recursion.
  int budget_ = 500;
};

/// A flag often says what kind of memory or size the other arguments are.
bool isSteeredByFlag(const Node &node, const Frame &frame) {
  return std::ranges::any_of(guardsOf(node), [&](const Guard &guard) {
    return !(guard.needs && integerOf(*guard.condition, &frame)) &&
           findIn(*guard.condition, [](const Node &part) {
             return part.is(Ref) && part.variable->owner && part.shape == Shape::Flag;
           });
  });
}

} // namespace

bool mayRun(const Node &node, const Frame &frame) {
  return !node.function || std::ranges::none_of(guardsOf(node), [&](const Guard &guard) {
    const Integer value = guard.needs ? integerOf(*guard.condition, &frame) : std::nullopt;
    return value && (*value != 0) != *guard.needs;
  });
}

std::vector<Frame> framesOf(const Node &node) {
  std::vector<Frame> frames{{node.function}};
  if (!mayRun(node, frames.front()))
    return {};
  for (const Node *call : node.function->calls)
    if (const Frame frame{node.function, call};
        mayRun(node, frame) && mayRun(*call, {}) && !isSteeredByFlag(node, frame))
      frames.push_back(frame);
  return frames;
}

Integer integerOf(const Node &node, const Frame *frame, const Steps &steps) {
  return Tracer().integer(node, steps, frame);
}

const Function *functionOf(const Node &node, const Frame *frame) {
  std::vector<const Function *> found;
  Tracer().trace(node, {}, frame, [&](const Node *source, const Frame *) {
    if (source && source->is(AddressOf))
      source = source->children.front();
    if (!source || !source->is(Constant))
      found.push_back(source && source->is(FunctionName) ? source->callee : nullptr);
  });
  const bool agree = std::ranges::adjacent_find(found, std::not_equal_to()) == found.end();
  return agree && !found.empty() ? found.front() : nullptr;
}

bool Origin::isSameAs(const Origin &other) const {
  if (!source || !other.source)
    return false;
  if (source->is(Contents) && other.source->is(Contents))
    return pathOf((*source)[0]) == pathOf((*other.source)[0]);
  return source == other.source || (source->is(Ref) && source->variable == other.source->variable);
}

std::string Origin::describe() const {
  if (source->is(Ref))
    return "the variable '" + source->variable->name + "'";
  if (source->is(Call))
    return source->calleeName().starts_with("operator new") ? "new" : source->callee->name;
  return source->is(String) ? "a string literal" : "a standard container";
}

std::vector<Origin> originsOf(const Node &pointer, const Frame *frame, const Steps &steps) {
  std::vector<Origin> origins;
  Tracer().addOrigins(pointer, steps, frame, origins);
  return origins;
}

Origin originOf(const Node &pointer, const Frame *frame, const Steps &steps) {
  const std::vector<Origin> origins = originsOf(pointer, frame, steps);
  const bool agree = std::ranges::all_of(
      origins, [&](const Origin &origin) { return origin.memory == origins.front().memory; });
  return agree && !origins.empty() ? origins.front() : Origin{};
}

} // namespace opencuda::lint
