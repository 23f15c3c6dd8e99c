// Asynchronous copies, and the barriers in memory that track them. Every copy is made at once,
// which is one of the orders that PTX allows.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/MemoryModel.h"

namespace opencuda::vgpu::jit {
namespace {

// An mbarrier object holds, from its lowest bits: the arrivals pending, the arrivals expected in
// each phase, the parity of the phase, and the bytes in transit, whose count may wrap below zero.
constexpr unsigned countBits = 20;
constexpr std::uint64_t countMask = (1 << countBits) - 1;
constexpr unsigned phaseShift = 2 * countBits;
constexpr std::uint64_t phaseBit = std::uint64_t{1} << phaseShift;
constexpr unsigned bytesShift = phaseShift + 1;
constexpr std::uint64_t outstandingMask = countMask | ~std::uint64_t{0} << bytesShift;

Access barrierObject(Emitter &e, unsigned position, ptx::Space space) {
  ignoreOrdering(e);
  e.ignore({"b64"});
  Access access = e.access(position, space);
  access.order = Access::Coherent;
  return access;
}

Access barrierObject(Emitter &e, unsigned position) {
  return barrierObject(e, position, e.space());
}

/// A 32-bit operand, in its place in the object.
Value *field(Emitter &e, unsigned position, unsigned shift) {
  return e.ir.CreateShl(e.resize(e.read(position, ptx::b32), 64), shift);
}

/// Subtracts from the fields, and starts the next phase if nothing is outstanding then.
Value *advance(Emitter &e, const Access &object, Value *amounts) {
  return e.machine.update(object, 64, [&](Value *state) {
    state = e.ir.CreateSub(state, amounts);
    Value *expected = e.ir.CreateAnd(e.ir.CreateLShr(state, countBits), countMask);
    Value *nextPhase = e.ir.CreateOr(e.ir.CreateXor(state, phaseBit), expected);
    return e.ir.CreateSelect(e.isNonZero(e.ir.CreateAnd(state, outstandingMask)), state, nextPhase);
  });
}

void initialise(Emitter &e) {
  e.machine.store(barrierObject(e, 0), {e.ir.CreateOr(field(e, 1, 0), field(e, 1, countBits))});
}

template <bool Drop> void arrive(Emitter &e) {
  e.ignore({"noComplete"});
  const bool expectsBytes = e.has("expect_tx");
  Value *amounts = e.operandCount() > 2 && !expectsBytes ? field(e, 2, 0) : e.constant(64, 1);
  if (Drop)
    amounts = e.ir.CreateOr(amounts, e.ir.CreateShl(amounts, countBits));
  if (expectsBytes)
    amounts = e.ir.CreateSub(amounts, field(e, 2, bytesShift));
  e.write(advance(e, barrierObject(e, 1), amounts));
}

template <bool Complete> void countBytes(Emitter &e) {
  Value *bytes = field(e, 1, bytesShift);
  advance(e, barrierObject(e, 0), Complete ? bytes : e.ir.CreateNeg(bytes));
}

/// Without `.noinc`, the arrival cancels an increment of its own.
void arriveAfterCopies(Emitter &e) {
  const Access object = barrierObject(e, 0);
  if (e.has("noinc"))
    advance(e, object, e.constant(64, 1));
}

void testPhase(Emitter &e) {
  Value *awaited = e.has("parity") ? field(e, 2, phaseShift) : e.read(2, ptx::b64);
  // How long it may sleep.
  if (e.operandCount() > 3)
    e.operand(3);
  Value *state = e.machine.load(barrierObject(e, 1), 64, 1).front();
  e.write(e.isNonZero(e.ir.CreateAnd(e.ir.CreateXor(state, awaited), phaseBit)));
}

void copyAsynchronously(Emitter &e) {
  ignoreCacheHints(e);
  e.ignore({"cg"});
  const Access target = e.access(0, e.space(0));
  const Access source = e.access(1, e.space(1));
  const std::uint64_t bytes = e.immediate(2);
  if (bytes != 4 && bytes != 8 && bytes != 16) {
    e.refuse("it copies 4, 8 or 16 bytes");
    return;
  }
  const unsigned words = bytes / 4;
  if (e.operandCount() - e.has("L2::cache_hint") <= 3)
    return e.machine.store(target, e.machine.load(source, 32, words));

  // The rest is filled with zeros: beyond a source size, or all of it if a predicate says so.
  const ptx::Operand &limit = e.operand(3);
  Value *size =
      limit.kind == ptx::OperandKind::Register && e.machine.registerType(limit.index) == ptx::pred
          ? e.ir.CreateSelect(e.read(limit, ptx::pred), e.constant(32, 0), e.constant(32, bytes))
          : e.read(limit, ptx::b32);
  e.machine.store(target, Values(words, e.constant(32, 0)));
  e.machine.when(e.isNonZero(size), [&] {
    Values loaded = e.machine.load(source, 32, words);
    for (unsigned i = 0; i < words; ++i) {
      Value *left =
          e.ir.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, size, e.constant(32, 4 * i));
      Value *mask = e.ir.CreateNot(e.ir.CreateShl(e.constant(32, -1), e.ir.CreateShl(left, 3)));
      loaded[i] = e.ir.CreateSelect(e.ir.CreateICmpULT(left, e.constant(32, 4)),
                                    e.ir.CreateAnd(loaded[i], mask), loaded[i]);
    }
    e.machine.store(target, loaded);
  });
}

void copyInBulk(Emitter &e) {
  ignoreCacheHints(e);
  e.machine.copy(e.access(0, e.space(0)), e.access(1, e.space(1)), e.read(2, ptx::b32));
  if (e.choose({"bulk_group", "mbarrier::complete_tx::bytes"}) == 1)
    advance(e, barrierObject(e, 3, ptx::Space::Shared), field(e, 2, bytesShift));
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"mbarrier.init", Anything, initialise},
    {"mbarrier.inval", Anything, [](Emitter &e) { barrierObject(e, 0); }},
    {"mbarrier.arrive", Anything, arrive<false>},
    {"mbarrier.arrive_drop", Anything, arrive<true>},
    {"mbarrier.expect_tx", Anything, countBytes<false>},
    {"mbarrier.complete_tx", Anything, countBytes<true>},
    {"mbarrier.test_wait", Anything, testPhase},
    {"mbarrier.try_wait", Anything, testPhase},
    {"mbarrier.pending_count", Integers,
     [](Emitter &e) { e.write(e.ir.CreateAnd(e.read(1), countMask)); }},
    {"cp.async.ca", Anything, copyAsynchronously},
    {"cp.async.cg", Anything, copyAsynchronously},
    {"cp.async.commit_group", Anything, noEffect},
    {"cp.async.wait_group", Anything, noEffect},
    {"cp.async.wait_all", Anything, noEffect},
    {"cp.async.mbarrier.arrive", Anything, arriveAfterCopies},
    {"cp.async.bulk", Anything, copyInBulk},
    {"cp.async.bulk.tensor", Anything, [](Emitter &e) { e.refuse("it has no tensor maps"); }},
    {"cp.async.bulk.commit_group", Anything, noEffect},
    {"cp.async.bulk.wait_group", Anything, noEffect},
    {"cp.async.bulk.prefetch", Anything, noEffect},
};

} // namespace

Definitions asynchronousInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
