// Moves, loads, stores, addresses and the stack.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/MemoryModel.h"

namespace opencuda::vgpu::jit {
namespace {

using ptx::Space;

void move(Emitter &e) {
  const unsigned count = e.vectorLength();
  if (count == 1)
    e.write(e.read(1), e.type());
  else
    e.writeVector(e.readVector(1, e.type(), count));
}

Access orderedAccess(Emitter &e, unsigned position) {
  Access access = e.access(position, e.space());
  ignoreScope(e);
  ignoreCacheHints(e);
  e.ignore({"weak", "mmio"});
  const bool mayBeShared = access.space == Space::Shared || access.space == Space::Generic;
  if (e.has("volatile"))
    access.order = mayBeShared ? Access::Lockstep : Access::Coherent;
  else if (e.oneOf({"relaxed", "acquire", "release", "cg", "cv", "wt"}))
    access.order = Access::Coherent;
  return access;
}

void load(Emitter &e) {
  const unsigned count = e.vectorLength();
  if (!checkAccessSize(e, e.type(), count))
    return;
  e.writeVector(e.machine.load(orderedAccess(e, 1), e.type().totalBits(), count), e.type());
  if (e.has("acquire"))
    e.machine.fence(llvm::AtomicOrdering::Acquire);
}

void store(Emitter &e) {
  const unsigned count = e.vectorLength();
  if (!checkAccessSize(e, e.type(), count))
    return;
  Values elements = e.readVector(1, e.type(), count);
  for (Value *&element : elements)
    element = e.bitsOf(element);
  if (e.has("release"))
    e.machine.fence(llvm::AtomicOrdering::Release);
  e.machine.store(orderedAccess(e, 0), elements);
}

void convertAddress(Emitter &e) {
  Value *address = e.resize(e.bitsOf(e.read(1)), 64);
  if (const Space space = e.space(); space == Space::Shared) {
    Value *base = e.machine.windowBase(space);
    address = e.has("to") ? e.ir.CreateSub(address, base)
                          : e.ir.CreateAdd(base, e.ir.CreateAnd(address, 0xffffffff));
  }
  e.ignore({"to"});
  e.write(address);
}

/// The copy is made at once, which is one of the orders that PTX allows.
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

void allocate(Emitter &e) {
  const std::uint64_t align = e.operandCount() > 2 ? e.immediate(2) : 8;
  if (!llvm::isPowerOf2_64(align) || align > 4096)
    e.refuse("its alignment is not implemented");
  else
    e.write(e.machine.allocateStack(e.resize(e.read(1), 64), align));
}

/// For hints, which have no effect whatever their modifiers and operands.
void ignoreAll(Emitter &e) {
  e.ignore(e.instruction.modifiers);
  for (unsigned i = 0; i < e.operandCount(); ++i)
    e.operand(i);
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"mov", Anything, move},
    {"ld", Anything, load},
    {"ldu", Anything, load},
    {"st", Anything, store},
    {"cvta", Integers, convertAddress},
    {"isspacep", Anything,
     [](Emitter &e) { e.write(e.machine.isInSpace(e.space(), e.read(1, ptx::b64))); }},
    {"cp.async.ca", Anything, copyAsynchronously},
    {"cp.async.cg", Anything, copyAsynchronously},
    {"cp.async.commit_group", Anything, ignoreAll},
    {"cp.async.wait_group", Anything, ignoreAll},
    {"cp.async.wait_all", Anything, ignoreAll},
    {"alloca", Integers, allocate},
    {"stacksave", Integers, [](Emitter &e) { e.write(e.machine.saveStack()); }},
    {"stackrestore", Integers, [](Emitter &e) { e.machine.restoreStack(e.read(0, ptx::b64)); }},
    {"prefetch", Anything, ignoreAll},
    {"prefetchu", Anything, ignoreAll},
    {"applypriority", Anything, ignoreAll},
    {"discard", Anything, ignoreAll},
    {"pmevent", Anything, ignoreAll},
    {"setmaxnreg", Anything, ignoreAll},
    // A launch starts only after the one before it has ended.
    {"griddepcontrol", Anything, ignoreAll},
    {"createpolicy", Anything,
     [](Emitter &e) {
       ignoreAll(e);
       e.write(e.constant(64, 0));
     }},
};

} // namespace

Definitions memoryInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
