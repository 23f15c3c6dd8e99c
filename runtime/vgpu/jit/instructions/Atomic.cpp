// Atomics and fences.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/FloatFormats.h"
#include "runtime/vgpu/jit/instructions/MemoryModel.h"

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;

/// The new value of one element, from its old value and the operand. All are integers.
using Change = Value *(*)(Emitter & e, Value *old, Value *operand);

Value *inFloat(Emitter &e, Value *old, Value *operand,
               llvm::function_ref<Value *(Value *, Value *)> operation) {
  const ptx::Type type = e.type().element();
  const bool ftz = type == ptx::f32 && e.space() != ptx::Space::Shared;
  const auto flush = [&](Value *value) { return ftz ? flushSubnormal(e, value, type) : value; };
  const auto widen = [&](Value *bits) {
    return widenFloat(e, flush(e.fromBits(bits, type)), type);
  };
  return e.bitsOf(flush(narrowFloat(e, operation(widen(old), widen(operand)), type)));
}

Value *add(Emitter &e, Value *old, Value *operand) {
  if (!e.type().isFloat())
    return e.ir.CreateAdd(old, operand);
  return inFloat(e, old, operand, [&](Value *a, Value *b) { return e.ir.CreateFAdd(a, b); });
}

template <Intrinsic::ID Signed, Intrinsic::ID Unsigned, Intrinsic::ID Float>
Value *extreme(Emitter &e, Value *old, Value *operand) {
  if (!e.type().isFloat())
    return e.ir.CreateBinaryIntrinsic(e.type().isSigned() ? Signed : Unsigned, old, operand);
  return inFloat(e, old, operand,
                 [&](Value *a, Value *b) { return e.ir.CreateBinaryIntrinsic(Float, a, b); });
}

Value *increment(Emitter &e, Value *old, Value *limit) {
  return e.ir.CreateSelect(e.ir.CreateICmpUGE(old, limit), e.constant(old, 0),
                           e.ir.CreateAdd(old, e.constant(old, 1)));
}

/// Subtracting first folds the case of zero into that of a value above the limit.
Value *decrement(Emitter &e, Value *old, Value *limit) {
  return e.ir.CreateBinaryIntrinsic(Intrinsic::umin, e.ir.CreateSub(old, e.constant(old, 1)),
                                    limit);
}

Value *compareAndSwap(Emitter &e, Value *old, Value *expected) {
  return e.ir.CreateSelect(e.ir.CreateICmpEQ(old, expected),
                           e.bitsOf(e.read(3, e.type().element())), old);
}

struct Operation {
  std::string_view name;
  Change change;
};

constexpr Operation operations[] = {
    {"add", add},
    {"min", extreme<Intrinsic::smin, Intrinsic::umin, Intrinsic::minimumnum>},
    {"max", extreme<Intrinsic::smax, Intrinsic::umax, Intrinsic::maximumnum>},
    {"inc", increment},
    {"dec", decrement},
    {"and", [](Emitter &e, Value *old, Value *operand) { return e.ir.CreateAnd(old, operand); }},
    {"or", [](Emitter &e, Value *old, Value *operand) { return e.ir.CreateOr(old, operand); }},
    {"xor", [](Emitter &e, Value *old, Value *operand) { return e.ir.CreateXor(old, operand); }},
    {"exch", [](Emitter &, Value *, Value *operand) { return operand; }},
    {"cas", compareAndSwap},
};

/// atom if it `Returns`, or else red.
template <bool Returns> void atomic(Emitter &e) {
  ignoreOrdering(e);
  ignoreCacheHints(e);
  e.ignore({"noftz"});
  const ptx::Type type = e.type();
  const unsigned count = e.vectorLength();
  const Operation *operation = e.find(operations);
  if (!operation || type == ptx::pred || type.bytes() * count > 16) {
    e.refuse("its operation or its size is not implemented");
    return;
  }
  const Values operands =
      e.split(e.join(e.readVector(Returns + 1, type, count)), count * type.count);
  Access access = e.access(Returns, e.space());
  access.order = Returns ? Access::Coherent : Access::Weak;
  Value *old = e.machine.update(access, type.totalBits() * count, [&](Value *bits) {
    Values elements = e.split(bits, operands.size());
    for (unsigned i = 0; i < elements.size(); ++i)
      elements[i] = operation->change(e, elements[i], operands[i]);
    return e.join(elements);
  });
  if (Returns)
    e.writeVector(e.split(old, count), type);
}

/// Loops that wait on a plain load put a fence in each turn, so this polls too.
void fence(Emitter &e) {
  ignoreOrdering(e);
  const bool withinBlock = e.has("cta");
  e.ignore({"gl", "sc", "proxy", "alias", "async", "global", "shared::", "mbarrier_init"});
  e.machine.fence(withinBlock ? llvm::AtomicOrdering::AcquireRelease
                              : llvm::AtomicOrdering::SequentiallyConsistent);
  e.machine.poll();
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"atom", Anything, atomic<true>},
    {"red", Anything, atomic<false>},
    {"membar", Anything, fence},
    {"fence", Anything, fence},
};

} // namespace

Definitions atomicInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
