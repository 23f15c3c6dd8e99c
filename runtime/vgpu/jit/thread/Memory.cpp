// Addresses and accesses. Only shared memory has addresses of its own: those of every other space
// are generic addresses already.
#include "runtime/vgpu/jit/thread/ThreadMachine.h"

namespace opencuda::vgpu::jit {

using ptx::Space;

namespace {

/// A type of that size that the host moves with one instruction.
llvm::Type *carrierType(llvm::IRBuilder<> &ir, unsigned bits) {
  if (bits <= 64)
    return ir.getIntNTy(bits);
  return llvm::FixedVectorType::get(ir.getInt64Ty(), bits / 64);
}

} // namespace

Value *ThreadMachine::privateStorage(const ptx::Variable &variable) {
  if (variable.space != Space::Param && variable.space != Space::Local)
    return nullptr;
  Value *&storage = storage_[&variable];
  if (!storage)
    storage = frameSlot(variable.bytes, variable.align);
  return storage;
}

Value *ThreadMachine::addressOf(const ptx::Variable &variable) {
  if (Value *storage = privateStorage(variable))
    return toInteger(storage);
  if (variable.space == Space::Shared)
    return ir_.getInt64(kernel_.plan.offsets.at(&variable));
  const std::optional<std::uint64_t> address = kernel_.program.addressOf(variable);
  if (!address)
    refuse("the variable '" + std::string(variable.name) + "' is not defined");
  return ir_.getInt64(address.value_or(0));
}

Value *ThreadMachine::addressOf(const ptx::Function &function) {
  return ir_.getInt64(kernel_.program.addressOf(function));
}

Value *ThreadMachine::windowBase(Space space) {
  return space == Space::Shared ? shared_ : ir_.getInt64(0);
}

Value *ThreadMachine::isInSpace(Space space, Value *generic) {
  const auto within = [&](Value *begin, Value *bytes) {
    return ir_.CreateICmpULT(ir_.CreateSub(generic, begin), bytes);
  };
  const auto field = [&](Value *state, std::size_t offset) {
    return KernelBuilder::loadConstant(ir_, ir_.getInt64Ty(), state, offset);
  };
  switch (space) {
  case Space::Shared:
    return within(shared_, ir_.getInt64(sharedWindowBytes));
  case Space::Local: {
    Value *limit = field(thread(), offsetof(ThreadState, stackLimit));
    return within(limit, ir_.CreateSub(field(thread(), offsetof(ThreadState, stackTop)), limit));
  }
  case Space::Param:
    return within(field(block_, offsetof(BlockState, parameters)),
                  ir_.getInt64(kernel_.plan.parameterBytes));
  case Space::Const: {
    const auto [begin, bytes] = kernel_.program.constantRange();
    return within(ir_.getInt64(begin), ir_.getInt64(bytes));
  }
  default:
    Value *elsewhere =
        ir_.CreateOr({isInSpace(Space::Shared, generic), isInSpace(Space::Local, generic),
                      isInSpace(Space::Const, generic)});
    return ir_.CreateNot(elsewhere);
  }
}

/// Abi.h explains the table.
Value *ThreadMachine::translateGeneric(Value *address, unsigned bytes) {
  Value *rotated =
      ir_.CreateOr(ir_.CreateLShr(address, regionShift), ir_.CreateShl(address, regionBits));
  Value *index = ir_.CreateAnd(rotated, (std::uint64_t{bytes} << regionBits) - 1);
  Value *table = KernelBuilder::hostPointer(ir_, kernel_.services.regionOffsets);
  Value *offset = KernelBuilder::loadConstant(ir_, ir_.getInt64Ty(),
                                              ir_.CreateGEP(ir_.getInt64Ty(), table, index));
  return toPointer(ir_.CreateAdd(address, offset));
}

Value *ThreadMachine::translateShared(Value *address, unsigned bytes) {
  Value *offset = ir_.CreateTrunc(address, ir_.getInt32Ty());
  Value *valid = ir_.CreateIsNull(ir_.CreateAnd(offset, ~(sharedWindowBytes - bytes)));
  Value *base = valid == ir_.getTrue()
                    ? shared_
                    : ir_.CreateSelect(valid, shared_, ir_.getInt64(badSharedBase));
  return ir_.CreatePtrAdd(toPointer(base), ir_.CreateZExt(offset, ir_.getInt64Ty()));
}

Value *ThreadMachine::pointerFor(const Access &access, unsigned bytes) {
  Value *address = access.address;
  if (const ptx::Variable *variable = access.variable) {
    Value *storage = privateStorage(*variable);
    if (storage && access.offset < variable->bytes)
      return offsetBy(storage, access.offset);
    address = ir_.CreateAdd(addressOf(*variable), ir_.getInt64(access.offset));
  }
  return access.space == Space::Shared ? translateShared(address, bytes)
                                       : translateGeneric(address, bytes);
}

/// `seen` is null after a store.
void ThreadMachine::observe(const Access &access, Value *pointer, Value *seen) {
  if (access.order == Access::Weak || (access.order == Access::Coherent && !seen))
    return;
  Value *digest = ir_.getInt64(0);
  if (seen)
    digest = ir_.CreateXor(ir_.CreateShl(toInteger(pointer), 16),
                           ir_.CreateZExtOrTrunc(seen, ir_.getInt64Ty()));
  const Services &services = kernel_.services;
  callService(access.order == Access::Lockstep ? services.yield : services.poll, {digest});
}

// A coherent vector moves in one piece: CUB keeps a flag and its value in one.
Values ThreadMachine::load(const Access &access, unsigned bits, unsigned count) {
  Value *pointer = pointerFor(access, bits / 8 * count);
  llvm::Type *type = ir_.getIntNTy(bits);
  Values elements;
  if (access.order == Access::Weak) {
    for (unsigned i = 0; i < count; ++i)
      elements.push_back(
          ir_.CreateAlignedLoad(type, offsetBy(pointer, i * bits / 8), llvm::Align()));
    return elements;
  }
  Value *whole =
      ir_.CreateAlignedLoad(carrierType(ir_, bits * count), pointer, llvm::Align(), true);
  whole = ir_.CreateBitCast(whole, ir_.getIntNTy(bits * count));
  for (unsigned i = 0; i < count; ++i)
    elements.push_back(ir_.CreateTrunc(i ? ir_.CreateLShr(whole, i * bits) : whole, type));
  observe(access, pointer, whole);
  return elements;
}

void ThreadMachine::store(const Access &access, llvm::ArrayRef<Value *> elements) {
  const unsigned bits = elements.front()->getType()->getIntegerBitWidth();
  const unsigned total = bits * elements.size();
  Value *pointer = pointerFor(access, total / 8);
  if (access.order == Access::Weak) {
    for (unsigned i = 0; i < elements.size(); ++i)
      ir_.CreateAlignedStore(elements[i], offsetBy(pointer, i * bits / 8), llvm::Align());
    return;
  }
  Value *whole = ir_.CreateZExt(elements.front(), ir_.getIntNTy(total));
  for (unsigned i = 1; i < elements.size(); ++i)
    whole =
        ir_.CreateOr(whole, ir_.CreateShl(ir_.CreateZExt(elements[i], whole->getType()), i * bits));
  ir_.CreateAlignedStore(ir_.CreateBitCast(whole, carrierType(ir_, total)), pointer, llvm::Align(),
                         true);
  observe(access, pointer, nullptr);
}

Value *ThreadMachine::update(const Access &access, unsigned bits,
                             llvm::function_ref<Value *(Value *)> change) {
  Value *pointer = pointerFor(access, bits / 8);
  llvm::Type *type = ir_.getIntNTy(bits);
  Value *old = ir_.CreateLoad(type, pointer, true);
  // The threads of a block take turns on one core, so its shared memory needs no locking.
  if (access.space == Space::Shared) {
    ir_.CreateStore(change(old), pointer, true);
  } else {
    llvm::BasicBlock *before = ir_.GetInsertBlock();
    llvm::BasicBlock *attempt = newBlock();
    ir_.CreateBr(attempt);
    ir_.SetInsertPoint(attempt);
    llvm::PHINode *expected = ir_.CreatePHI(type, 2);
    expected->addIncoming(old, before);
    constexpr auto ordering = llvm::AtomicOrdering::SequentiallyConsistent;
    Value *outcome = ir_.CreateAtomicCmpXchg(pointer, expected, change(expected),
                                             llvm::Align(bits / 8), ordering, ordering);
    old = ir_.CreateExtractValue(outcome, 0);
    expected->addIncoming(old, attempt);
    llvm::BasicBlock *done = newBlock();
    ir_.CreateCondBr(ir_.CreateExtractValue(outcome, 1), done, attempt);
    ir_.SetInsertPoint(done);
  }
  observe(access, pointer, old);
  return old;
}

void ThreadMachine::copy(const Access &target, const Access &source, Value *bytes) {
  ir_.CreateMemCpy(pointerFor(target, 16), llvm::Align(), pointerFor(source, 16), llvm::Align(),
                   bytes);
}

Value *ThreadMachine::allocateStack(Value *bytes, unsigned align) {
  llvm::BasicBlock *fits = newBlock();
  Value *bounded =
      ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, bytes, ir_.getInt64(1ULL << 40));
  kernel_.checkStack(ir_, bounded, fits);
  ir_.SetInsertPoint(fits);
  llvm::AllocaInst *memory = ir_.CreateAlloca(ir_.getInt8Ty(), bytes);
  memory->setAlignment(llvm::Align(align));
  return toInteger(memory);
}

} // namespace opencuda::vgpu::jit
