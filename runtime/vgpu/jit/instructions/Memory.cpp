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

void allocate(Emitter &e) {
  const std::uint64_t align = e.operandCount() > 2 ? e.immediate(2) : 8;
  if (!llvm::isPowerOf2_64(align) || align > 4096)
    e.refuse("its alignment is not implemented");
  else
    e.write(e.machine.allocateStack(e.resize(e.read(1), 64), align));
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
    // A cluster is one block, so all of its shared memory is that of rank 0.
    {"mapa", Integers,
     [](Emitter &e) {
       e.space();
       e.operand(2);
       e.write(e.read(1));
     }},
    {"alloca", Integers, allocate},
    {"stacksave", Integers, [](Emitter &e) { e.write(e.machine.saveStack()); }},
    {"stackrestore", Integers, [](Emitter &e) { e.machine.restoreStack(e.read(0, ptx::b64)); }},
    {"prefetch", Anything, noEffect},
    {"prefetchu", Anything, noEffect},
    {"applypriority", Anything, noEffect},
    {"discard", Anything, noEffect},
    {"pmevent", Anything, noEffect},
    {"setmaxnreg", Anything, noEffect},
    // A launch starts only after the one before it has ended.
    {"griddepcontrol", Anything, noEffect},
    {"createpolicy", Anything,
     [](Emitter &e) {
       noEffect(e);
       e.write(e.constant(64, 0));
     }},
};

} // namespace

Definitions memoryInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
