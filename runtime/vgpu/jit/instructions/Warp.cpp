// Instructions that the lanes of a warp execute together. host/Collectives.h says what they do.
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

/// The forms from before sm_70 have no mask, and take the lanes that happen to be together.
Value *members(Emitter &e, unsigned position) {
  return e.has("sync") ? e.read(position, ptx::b32) : e.machine.activeMask();
}

void shuffleLanes(Emitter &e) {
  const unsigned mode = e.choose({"up", "down", "bfly", "idx"});
  const Values results =
      e.machine.collective(shuffle, mode, members(e, 4), {e.read(1), e.read(2), e.read(3)}, 2);
  e.writePair(results[0], results[1]);
}

void vote(Emitter &e) {
  enum { All, Any, Uniform, Ballot };
  const unsigned mode = e.choose({"all", "any", "uni", "ballot"});
  e.type();
  const Values results =
      e.machine.collective(ballot, 0, members(e, 2), {e.resize(e.read(1, ptx::pred), 32)}, 2);
  if (mode == Ballot)
    return e.write(results[0]);
  Value *all = e.ir.CreateICmpEQ(results[0], results[1]);
  Value *any = e.isNonZero(results[0]);
  e.write(mode == All ? all : mode == Any ? any : e.ir.CreateOr(all, e.ir.CreateNot(any)));
}

void matchLanes(Emitter &e) {
  const bool any = e.choose({"all", "any"}) == 1;
  const Values results =
      e.machine.collective(match, 0, members(e, 2), e.split(e.resize(e.read(1), 64), 2), 2);
  if (any)
    return e.write(results[0]);
  Value *all = e.ir.CreateICmpEQ(results[0], results[1]);
  e.writePair(e.ir.CreateSelect(all, results[1], e.constant(32, 0)), all);
}

void reduceLanes(Emitter &e) {
  auto operation = Reduction(e.choose({"add", "and", "or", "xor", "min", "max"}));
  if (e.type().isSigned() && operation >= Reduction::UnsignedMin)
    operation = operation == Reduction::UnsignedMin ? Reduction::SignedMin : Reduction::SignedMax;
  e.write(e.machine.collective(reduce, unsigned(operation), members(e, 2), {e.read(1)}, 1).front());
}

void elect(Emitter &e) {
  Value *present = e.machine.collective(ballot, 0, members(e, 1), {e.constant(32, 1)}, 1).front();
  Value *leader = e.ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, present, e.ir.getFalse());
  e.writePair(leader,
              e.ir.CreateICmpEQ(leader, e.machine.threadField(offsetof(ThreadState, laneid))));
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"activemask", Words, [](Emitter &e) { e.write(e.machine.activeMask()); }},
    {"bar.warp", Anything,
     [](Emitter &e) { e.machine.collective(converge, 0, members(e, 0), {}, 0); }},
    {"shfl", Words, shuffleLanes},
    {"vote", Anything, vote},
    {"match", Integers, matchLanes},
    {"redux", Words, reduceLanes},
    {"elect", Anything, elect},
};

} // namespace

Definitions warpInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
