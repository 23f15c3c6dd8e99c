// The video instructions: on words, or parts of them, and on two halves or four bytes at once.
// Every operand is first extended to 64 bits, so that nothing overflows before it is saturated.
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using Operation = Value *(*)(Emitter & e, Value *a, Value *b);

Value *add(Emitter &e, Value *a, Value *b) { return e.ir.CreateAdd(a, b); }
Value *subtract(Emitter &e, Value *a, Value *b) { return e.ir.CreateSub(a, b); }
Value *minimum(Emitter &e, Value *a, Value *b) {
  return e.ir.CreateBinaryIntrinsic(Intrinsic::smin, a, b);
}
Value *maximum(Emitter &e, Value *a, Value *b) {
  return e.ir.CreateBinaryIntrinsic(Intrinsic::smax, a, b);
}
Value *distance(Emitter &e, Value *a, Value *b) {
  return e.ir.CreateSub(maximum(e, a, b), minimum(e, a, b));
}

/// Halves round away from zero.
Value *average(Emitter &e, Value *a, Value *b) {
  Value *sum = e.ir.CreateAdd(a, b);
  return e.ir.CreateAShr(e.ir.CreateAdd(sum, e.resize(e.ir.CreateIsNotNeg(sum), 64)), 1);
}

Value *shiftAmount(Emitter &e, Value *b) {
  return e.choose({"clamp", "wrap"}) == 0 ? minimum(e, b, e.constant(64, 32))
                                          : e.ir.CreateAnd(b, 31);
}

/// The hardware keeps 34 bits of it.
Value *shiftLeft(Emitter &e, Value *a, Value *b) {
  return e.resize(e.resize(e.ir.CreateShl(a, shiftAmount(e, b)), 34), 64, true);
}

Value *shiftRight(Emitter &e, Value *a, Value *b) { return e.ir.CreateAShr(a, shiftAmount(e, b)); }

Value *compare(Emitter &e, Value *a, Value *b) {
  using P = llvm::CmpInst::Predicate;
  constexpr P predicates[] = {P::ICMP_EQ,  P::ICMP_NE,  P::ICMP_SLT,
                              P::ICMP_SLE, P::ICMP_SGT, P::ICMP_SGE};
  return e.resize(e.ir.CreateICmp(predicates[e.choose({"eq", "ne", "lt", "le", "gt", "ge"})], a, b),
                  64);
}

/// The parts of words that a selector such as `b3210` or `h1` names, lowest first.
struct Selection {
  unsigned bits;
  llvm::SmallVector<unsigned, 4> parts;
};

/// `fallback` if the operand has no selector. It may name parts of the first `words` words.
Selection selectionOf(Emitter &e, unsigned position, Selection fallback, unsigned words) {
  const std::string_view selector = e.operand(position).selector;
  if (selector.empty())
    return fallback;
  Selection selection{selector.front() == 'b' ? 8U : 16U, {}};
  for (const char digit : llvm::reverse(selector.substr(1)))
    selection.parts.push_back(digit - '0');
  const bool valid =
      (selector.front() == 'b' || selector.front() == 'h') && !selection.parts.empty() &&
      (fallback.bits == 32 || selection.bits == fallback.bits) &&
      (position == 0 ? selection.parts.size() <= fallback.parts.size()
                     : selection.parts.size() == fallback.parts.size()) &&
      llvm::all_of(selection.parts,
                   [&](unsigned part) { return part < words * 32 / selection.bits; });
  if (!valid)
    e.refuse("'." + std::string(selector) + "' is not a selector for it");
  return valid ? selection : fallback;
}

ptx::Operand wholeWord(Emitter &e, unsigned position) {
  ptx::Operand operand = e.operand(position);
  operand.selector = {};
  return operand;
}

/// vset has no type for its result, which is unsigned.
bool isSigned(Emitter &e, unsigned position) {
  const unsigned missing = e.typeCount() < 3;
  return position >= missing && e.type(position - missing).isSigned();
}

Values selected(Emitter &e, unsigned position, Value *source, const Selection &fallback) {
  const Selection selection = selectionOf(e, position, fallback, e.widthOf(source) / 32);
  const Values parts = e.split(source, e.widthOf(source) / selection.bits);
  Values values;
  for (const unsigned part : selection.parts)
    values.push_back(e.resize(parts[part], 64, isSigned(e, position)));
  return values;
}

Value *saturated(Emitter &e, Value *value, unsigned bits) {
  if (!e.has("sat"))
    return value;
  const bool sign = isSigned(e, 0);
  return minimum(e, maximum(e, value, e.constant(64, sign ? llvm::minIntN(bits) : 0)),
                 e.constant(64, llvm::maxUIntN(bits - sign)));
}

/// Accumulates the `results` onto operand 3, or puts them in its place among the `target` parts.
void deliver(Emitter &e, const Selection &target, const Values &results) {
  Value *c = e.operandCount() > 3 ? e.read(3, ptx::b32) : e.constant(32, 0);
  constexpr Operation accumulations[] = {add, minimum, maximum};
  if (const std::optional<unsigned> accumulation = e.oneOf({"add", "min", "max"})) {
    Value *total = e.resize(c, 64, isSigned(e, 0));
    for (Value *result : results)
      total = accumulations[*accumulation](e, total, result);
    return e.write(wholeWord(e, 0), e.resize(total, 32));
  }
  Values parts = e.split(c, 32 / target.bits);
  for (const auto &[part, result] : llvm::zip(target.parts, results))
    parts[part] = e.resize(result, target.bits);
  e.write(wholeWord(e, 0), e.join(parts));
}

template <Operation Apply> void onWord(Emitter &e) {
  const Selection word{32, {0}};
  const auto source = [&](unsigned position) {
    return selected(e, position, e.read(wholeWord(e, position), ptx::b32), word).front();
  };
  const Selection target = selectionOf(e, 0, word, 1);
  deliver(e, target, {saturated(e, Apply(e, source(1), source(2)), target.bits)});
}

void onParts(Emitter &e, Operation apply, unsigned count) {
  Selection low{32 / count, {}};
  Selection high = low;
  for (unsigned i = 0; i < count; ++i) {
    low.parts.push_back(i);
    high.parts.push_back(count + i);
  }
  Value *both = e.join({e.read(wholeWord(e, 1), ptx::b32), e.read(wholeWord(e, 2), ptx::b32)});
  const Values a = selected(e, 1, both, low);
  const Values b = selected(e, 2, both, high);
  const Selection target = selectionOf(e, 0, low, 1);
  Values results;
  for (const unsigned part : target.parts)
    results.push_back(saturated(e, apply(e, a[part], b[part]), target.bits));
  deliver(e, target, results);
}

template <Operation Apply> void onHalves(Emitter &e) { onParts(e, Apply, 2); }
template <Operation Apply> void onBytes(Emitter &e) { onParts(e, Apply, 4); }

using enum Accepts;

constexpr Definition definitions[] = {
    {"vadd", Words, onWord<add>},
    {"vadd2", Words, onHalves<add>},
    {"vadd4", Words, onBytes<add>},
    {"vsub", Words, onWord<subtract>},
    {"vsub2", Words, onHalves<subtract>},
    {"vsub4", Words, onBytes<subtract>},
    {"vabsdiff", Words, onWord<distance>},
    {"vabsdiff2", Words, onHalves<distance>},
    {"vabsdiff4", Words, onBytes<distance>},
    {"vmin", Words, onWord<minimum>},
    {"vmin2", Words, onHalves<minimum>},
    {"vmin4", Words, onBytes<minimum>},
    {"vmax", Words, onWord<maximum>},
    {"vmax2", Words, onHalves<maximum>},
    {"vmax4", Words, onBytes<maximum>},
    {"vset", Words, onWord<compare>},
    {"vset2", Words, onHalves<compare>},
    {"vset4", Words, onBytes<compare>},
    {"vavrg2", Words, onHalves<average>},
    {"vavrg4", Words, onBytes<average>},
    {"vshl", Words, onWord<shiftLeft>},
    {"vshr", Words, onWord<shiftRight>},
};

} // namespace

Definitions videoInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
