// Branches, calls and the barriers of a block.
#include "runtime/vgpu/jit/ModuleLayout.h"
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

void branch(Emitter &e) {
  e.ignore({"uni"});
  e.machine.branch(e.operand(0));
}

void branchIndexed(Emitter &e) {
  e.ignore({"uni"});
  e.machine.branchIndexed(e.read(0, ptx::b32), e.operand(1));
}

void call(Emitter &e) {
  e.ignore({"uni"});
  for (unsigned i = 0; i < e.operandCount(); ++i)
    e.operand(i);
  const CallOperands operands(e.instruction);
  if (!operands.callee)
    e.refuse("it names no function");
  else
    e.machine.call(operands,
                   operands.callee->function ? nullptr : e.read(*operands.callee, ptx::b64));
}

void returnToCaller(Emitter &e) {
  e.ignore({"uni"});
  e.machine.returnToCaller();
}

/// bar.red and barrier.red. An `and` counts the threads that disagree.
void reduceAtBarrier(Emitter &e) {
  enum { Count, And, Or };
  const unsigned operation = e.choose({"popc", "and", "or"});
  e.type();
  const bool counted = e.operandCount() > 3;
  Value *vote = e.read(counted ? 3 : 2, ptx::pred);
  Value *votes =
      e.machine.barrierSync(e.read(1, ptx::b32), counted ? e.read(2, ptx::b32) : e.constant(32, 0),
                            e.resize(operation == And ? e.ir.CreateNot(vote) : vote, 32));
  if (operation == Count)
    e.write(votes);
  else
    e.write(operation == And ? e.ir.CreateNot(e.isNonZero(votes)) : e.isNonZero(votes));
}

void barrier(Emitter &e) {
  enum { Sync, Arrive, Reduce };
  e.ignore({"cta", "aligned"});
  const unsigned form = e.choose({"sync", "arrive", "red"});
  if (form == Reduce)
    return reduceAtBarrier(e);
  Value *id = e.read(0, ptx::b32);
  if (form == Arrive)
    return e.machine.barrierArrive(id, e.read(1, ptx::b32));
  Value *zero = e.constant(32, 0);
  e.machine.barrierSync(id, e.operandCount() > 1 ? e.read(1, ptx::b32) : zero, zero);
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"bra", Anything, branch},
    {"brx.idx", Anything, branchIndexed},
    {"call", Anything, call},
    {"ret", Anything, returnToCaller},
    {"exit", Anything, [](Emitter &e) { e.machine.exitThread(); }},
    {"trap", Anything, [](Emitter &e) { e.machine.stop(Stop::Trap); }},
    {"brkpt", Anything, [](Emitter &e) { e.machine.stop(Stop::Trap); }},
    {"bar", Anything, barrier},
    {"barrier", Anything, barrier},
    {"barrier.cluster", Anything, [](Emitter &e) { e.refuse("it has no clusters"); }},
    // A sleep may last any time from zero up.
    {"nanosleep", Words,
     [](Emitter &e) {
       e.operand(0);
       e.machine.poll();
     }},
};

} // namespace

Definitions controlInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
