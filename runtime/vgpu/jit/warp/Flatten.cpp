// Brings the code of a lane into the form that the analysis and the widening expect.
#include "runtime/vgpu/jit/Machine.h"
#include "runtime/vgpu/jit/Passes.h"
#include "runtime/vgpu/jit/thread/Kernel.h"
#include "runtime/vgpu/jit/warp/Markers.h"
#include "runtime/vgpu/jit/warp/Stages.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace opencuda::vgpu::jit {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;

/// In LLVM's instructions. More would take a minute to compile.
constexpr std::size_t maxInlinedSize = 150'000;
constexpr std::size_t localAlign = 16;

llvm::SmallVector<Instruction *, 0> instructionsOf(llvm::Function &function) {
  return llvm::to_vector<0>(llvm::make_pointer_range(llvm::instructions(function)));
}

/// Callees first, so that each is simplified once.
class Inliner {
public:
  std::optional<Failure> inlineInto(llvm::Function &function) {
    if (const auto [known, added] = finished_.try_emplace(&function, false); !added)
      return known->second ? std::nullopt : std::optional(Failure{"it may recurse"});
    std::size_t size = function.getInstructionCount();
    for (Instruction *instruction : instructionsOf(function)) {
      if (auto *slot = llvm::dyn_cast<llvm::AllocaInst>(instruction);
          slot && (!slot->isStaticAlloca() || slot->isArrayAllocation()))
        return Failure{"it uses alloca"};
      auto *call = llvm::dyn_cast<llvm::CallInst>(instruction);
      llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || callee->isDeclaration())
        continue;
      if (std::optional<Failure> failure = inlineInto(*callee))
        return failure;
      size += callee->getInstructionCount();
      if (size > maxInlinedSize)
        return Failure{"it is too large with its calls inlined"};
      llvm::InlineFunctionInfo info;
      llvm::InlineFunction(*call, info, false, nullptr, false);
    }
    runPasses(function, "sroa,early-cse,simplifycfg");
    finished_[&function] = true;
    return std::nullopt;
  }

private:
  llvm::DenseMap<llvm::Function *, bool> finished_;
};

/// Turns the uses of a pointer into the stack into uses of its generic `address`.
void redirect(Instruction &pointer, Value *address) {
  while (!pointer.use_empty()) {
    auto &user = *llvm::cast<Instruction>(pointer.user_back());
    llvm::IRBuilder<> ir(&user);
    Value *weak = ir.getInt32(Access::Weak);
    if (llvm::isa<llvm::GetElementPtrInst>(user)) {
      redirect(user, ir.CreateAdd(address, user.getOperand(1)));
      continue;
    }
    if (llvm::isa<llvm::LoadInst>(user)) {
      const unsigned bits = user.getType()->getPrimitiveSizeInBits();
      Value *loaded = mark(ir, Marker::Load, {address, weak, ir.getInt32(bits), ir.getInt32(1)});
      user.replaceAllUsesWith(mark(ir, Marker::Result, {loaded, ir.getInt32(0)}, bits));
    } else if (llvm::isa<llvm::StoreInst>(user)) {
      mark(ir, Marker::Store, {address, weak, user.getOperand(0)});
    } else {
      user.replaceAllUsesWith(address);
    }
    user.eraseFromParent();
  }
  pointer.eraseFromParent();
}

bool canRedirect(const Instruction &pointer) {
  const auto isElement = [](const llvm::Type *type) {
    return llvm::any_of(std::array{8, 16, 32, 64},
                        [&](int bits) { return type->isIntegerTy(bits); });
  };
  return llvm::all_of(pointer.users(), [&](const llvm::User *user) {
    if (const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return step->getSourceElementType()->isIntegerTy(8) && canRedirect(*step);
    return llvm::isa<llvm::PtrToIntInst>(user) ||
           (llvm::isa<llvm::LoadInst>(user) && isElement(user->getType())) ||
           (llvm::isa<llvm::StoreInst>(user) && isElement(user->getOperand(0)->getType()));
  });
}

/// Gives each lane a frame of its own for what stays in memory.
std::optional<Failure> moveStackToLocalMemory(llvm::Function &lane, CompiledKernel &kernel) {
  std::vector<std::pair<llvm::AllocaInst *, std::size_t>> slots;
  std::size_t align = localAlign;
  for (Instruction &instruction : lane.getEntryBlock())
    if (auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (!canRedirect(*slot) || slot->getAlign() > maxLocalAlign)
        return Failure{"it has an unusual local variable or parameter"};
      align = std::max<std::size_t>(align, slot->getAlign().value());
      slots.emplace_back(slot, alignUp(kernel.localBytes, align));
      kernel.localBytes = slots.back().second + *slot->getAllocationSize(lane.getDataLayout());
    }
  kernel.localBytes = alignUp(kernel.localBytes, align);
  llvm::IRBuilder<> ir(&lane.getEntryBlock().front());
  Value *start = KernelBuilder::loadConstant(ir, ir.getInt64Ty(), lane.getArg(0),
                                             offsetof(ThreadState, stackLimit));
  Value *index = ir.CreateZExt(mark(ir, Marker::Lane, {}), ir.getInt64Ty());
  Value *frame = ir.CreateAdd(start, ir.CreateMul(index, ir.getInt64(kernel.localBytes)));
  Values addresses;
  for (const auto &[slot, offset] : slots)
    addresses.push_back(ir.CreateAdd(frame, ir.getInt64(offset)));
  for (const auto &[slot, address] : llvm::zip(slots, addresses))
    redirect(*slot.first, address);
  return std::nullopt;
}

/// Computes in 32 bits what is only wanted in 32 bits, as Clang's shared addresses are.
class Narrower {
public:
  Value *lowWordOf(Value *wide) {
    if (Value *known = narrowed_.lookup(wide))
      return known;
    llvm::IRBuilder<> ir(wide->getContext());
    auto *source = llvm::dyn_cast<Instruction>(wide);
    if (!source)
      return ir.CreateTrunc(wide, ir.getInt32Ty());
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(source)) {
      ir.SetInsertPoint(phi);
      llvm::PHINode *narrow = ir.CreatePHI(ir.getInt32Ty(), phi->getNumIncomingValues());
      narrowed_[wide] = narrow;
      for (const auto &[value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        narrow->addIncoming(lowWordOf(value), block);
      return narrow;
    }
    ir.SetInsertPoint(source->getNextNode());
    Value *narrow = compute(ir, *source);
    return narrowed_[wide] = narrow;
  }

private:
  Value *compute(llvm::IRBuilder<> &ir, Instruction &source) {
    const unsigned opcode = source.getOpcode();
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(source))
      return ir.CreateIntCast(source.getOperand(0), ir.getInt32Ty(), opcode == Instruction::SExt);
    const bool smallShift =
        match(&source,
              m_Shl(m_Value(), m_SpecificInt_ICMP(llvm::CmpInst::ICMP_ULT, llvm::APInt(64, 32))));
    if (!smallShift && !source.isBitwiseLogicOp() && opcode != Instruction::Add &&
        opcode != Instruction::Sub && opcode != Instruction::Mul)
      return ir.CreateTrunc(&source, ir.getInt32Ty());
    Value *left = lowWordOf(source.getOperand(0));
    return ir.CreateBinOp(Instruction::BinaryOps(opcode), left, lowWordOf(source.getOperand(1)));
  }

  llvm::DenseMap<Value *, Value *> narrowed_;
};

/// Another form of the instruction, which keeps a stride visible or is cheaper in vectors; or null.
Value *rewritten(Instruction &instruction, Narrower &narrower) {
  llvm::IRBuilder<> ir(&instruction);
  llvm::Type *type = instruction.getType();
  Value *x = nullptr;
  Value *y = nullptr;
  std::uint64_t amount = 0;
  if (type->isIntegerTy(32) && match(&instruction, m_Trunc(m_Value(x))) &&
      x->getType()->isIntegerTy(64)) {
    Value *narrow = narrower.lowWordOf(x);
    return narrow == &instruction ? nullptr : narrow;
  }
  if (!type->isIntegerTy(64))
    return nullptr;
  if (match(&instruction, m_And(m_Value(x), m_SpecificInt(0xffffffff))))
    return ir.CreateZExt(narrower.lowWordOf(x), type);
  if (match(&instruction, m_AShr(m_Shl(m_Value(x), m_SpecificInt(32)), m_ConstantInt(amount))) &&
      amount <= 32)
    return ir.CreateShl(ir.CreateSExt(narrower.lowWordOf(x), type), 32 - amount);

  // mul.hi of 64 bits, from the products of halves.
  Instruction *product = nullptr;
  if (!match(&instruction, m_Trunc(m_LShr(m_Instruction(product), m_SpecificInt(64)))) ||
      !product->getType()->isIntegerTy(128) || !match(product, m_Mul(m_Value(x), m_Value(y))))
    return nullptr;
  const bool isSigned = llvm::isa<llvm::SExtInst>(x) || llvm::isa<llvm::SExtInst>(y);
  for (Value **factor : {&x, &y}) {
    const llvm::APInt *number = nullptr;
    Value *source = nullptr;
    if (match(*factor, m_APInt(number)) &&
        (isSigned ? number->isSignedIntN(64) : number->isIntN(64)))
      source = ir.getInt(number->trunc(64));
    else if (isSigned ? !match(*factor, m_SExt(m_Value(source)))
                      : !match(*factor, m_ZExt(m_Value(source))))
      return nullptr;
    if (source->getType() != type)
      return nullptr;
    *factor = source;
  }
  const auto low = [&](Value *value) { return ir.CreateAnd(value, 0xffffffff); };
  const auto high = [&](Value *value) { return ir.CreateLShr(value, 32); };
  Value *first = ir.CreateAdd(ir.CreateMul(high(x), low(y)), high(ir.CreateMul(low(x), low(y))));
  Value *second = ir.CreateAdd(ir.CreateMul(low(x), high(y)), low(first));
  Value *upper =
      ir.CreateAdd(ir.CreateMul(high(x), high(y)), ir.CreateAdd(high(first), high(second)));
  if (!isSigned)
    return upper;
  return ir.CreateSub(upper, ir.CreateAdd(ir.CreateAnd(ir.CreateAShr(x, 63), y),
                                          ir.CreateAnd(ir.CreateAShr(y, 63), x)));
}

void rewriteArithmetic(llvm::Function &lane) {
  Narrower narrower;
  for (Instruction *instruction : instructionsOf(lane))
    if (Value *better = rewritten(*instruction, narrower))
      instruction->replaceAllUsesWith(better);
}

/// Of the accesses at constant distances from each other, only the first and the outermost need a
/// check. All three are made before the first, to leave the rest in one piece of straight code.
void mergeChecks(llvm::BasicBlock &block) {
  struct Checked {
    Instruction *check;
    std::int64_t first, lowest, highest;
  };
  llvm::MapVector<std::pair<Value *, std::int64_t>, Checked> checked;
  for (Instruction &check : llvm::make_early_inc_range(block)) {
    if (markerOf(&check) != Marker::CheckShared)
      continue;
    const auto [root, offset] = splitConstant(check.getOperand(0));
    const auto bytes = std::int64_t(constantOperand(check, 1));
    const auto [known, added] = checked.insert({{root, bytes}, {&check, offset, offset, offset}});
    Checked &range = known->second;
    if (added || (offset - range.first) % bytes != 0)
      continue;
    range.lowest = std::min(range.lowest, offset);
    range.highest = std::max(range.highest, offset);
    check.eraseFromParent();
  }
  for (const auto &[key, range] : checked) {
    llvm::IRBuilder<> ir(range.check->getNextNode());
    for (const std::int64_t offset : {range.lowest, range.highest})
      if (offset != range.first)
        mark(ir, Marker::CheckShared,
             {ir.CreateAdd(key.first, ir.getInt32(offset)), range.check->getOperand(1)});
  }
}

/// Turns a pointer that a loop advances into its first value plus a distance. The distance is
/// mostly the same in all lanes, even where the first values have no pattern.
void separateDistances(llvm::Function &lane) {
  const llvm::DominatorTree dominators(lane);
  for (llvm::BasicBlock &block : lane)
    for (llvm::PHINode &phi : llvm::make_early_inc_range(block.phis())) {
      llvm::BinaryOperator *next = nullptr;
      Value *start = nullptr, *step = nullptr;
      if (!phi.getType()->isIntegerTy(64) ||
          !llvm::matchSimpleRecurrence(&phi, next, start, step) ||
          next->getOpcode() != Instruction::Add || !llvm::isa<Instruction>(start) ||
          !dominators.properlyDominates(llvm::cast<Instruction>(start)->getParent(), &block))
        continue;
      llvm::IRBuilder<> ir(&phi);
      llvm::PHINode *distance = ir.CreatePHI(phi.getType(), 2);
      ir.SetInsertPoint(next);
      Value *further = ir.CreateAdd(distance, step);
      for (const auto &[value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
        distance->addIncoming(value == next ? further : ir.getInt64(0), from);
      ir.SetInsertPoint(block.getFirstInsertionPt());
      phi.replaceAllUsesWith(ir.CreateAdd(start, distance));
    }
}

} // namespace

std::optional<Failure> flatten(llvm::Function &lane, CompiledKernel &kernel) {
  if (std::optional<Failure> failure = Inliner().inlineInto(lane))
    return failure;
  if (std::optional<Failure> failure = moveStackToLocalMemory(lane, kernel))
    return failure;
  rewriteArithmetic(lane);
  runPasses(lane, "early-cse,adce,simplifycfg,lower-switch,fix-irreducible,loop-simplify");
  separateDistances(lane);
  runPasses(lane, "adce,lcssa");
  for (llvm::BasicBlock &block : lane)
    mergeChecks(block);
  return std::nullopt;
}

} // namespace opencuda::vgpu::jit
