// The Machine for one lane of a warp. It is that of a thread, but leaves Markers where lanes meet
// each other or memory.
#include "runtime/vgpu/jit/thread/ThreadMachine.h"
#include "runtime/vgpu/jit/warp/Markers.h"
#include "runtime/vgpu/jit/warp/Stages.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace opencuda::vgpu::jit {
namespace {

using ptx::Space;

constexpr unsigned maxElementBits = 64;

class Imports {
public:
  explicit Imports(std::vector<std::uint64_t> &table) : table_(table) {}

  Value *load(llvm::IRBuilder<> &ir, llvm::Type *type, std::uint64_t address) {
    const std::size_t position = llvm::find(table_, address) - table_.begin();
    if (position == table_.size())
      table_.push_back(address);
    Value *table =
        KernelBuilder::loadConstant(ir, ir.getPtrTy(), ir.GetInsertBlock()->getParent()->getArg(0),
                                    offsetof(WarpState, imports));
    return KernelBuilder::loadConstant(ir, type, table, position * sizeof(address));
  }

private:
  std::vector<std::uint64_t> &table_;
};

class LaneMachine final : public ThreadMachine {
public:
  LaneMachine(KernelBuilder &kernel, const ptx::Function &source, llvm::Function &target,
              LaneLayout layout, Imports &imports)
      : ThreadMachine(kernel, source, target), layout_(layout), imports_(imports) {}

  Value *threadField(std::size_t offset) override {
    if (offset == offsetof(ThreadState, laneid))
      return mark(ir_, Marker::Lane, {});
    if (offset == offsetof(ThreadState, warpid))
      return ThreadMachine::threadField(offset);
    const unsigned axis = (offset - offsetof(ThreadState, tid)) / sizeof(std::uint32_t);
    const unsigned width = layout_.width;
    if (width == 0)
      return mark(ir_, Marker::ThreadIndex, {ir_.getInt32(axis)});
    Value *first = ThreadMachine::threadField(offset);
    Value *lane = mark(ir_, Marker::Lane, {});
    // The masks change nothing, but tell the analysis of the alignment.
    if (width == warpSize)
      return axis == 0 ? ir_.CreateAdd(ir_.CreateAnd(first, -warpSize), lane) : first;
    if (axis == 1)
      return ir_.CreateAdd(ir_.CreateAnd(first, -(warpSize / width)),
                           ir_.CreateLShr(lane, std::countr_zero(width)));
    return axis == 0 ? ir_.CreateAnd(lane, width - 1) : first;
  }

  Value *blockField(std::size_t offset) override {
    if (offset != offsetof(BlockState, ntid) || !layout_.wholeRows)
      return ThreadMachine::blockField(offset);
    if (layout_.width < warpSize)
      return ir_.getInt32(layout_.width);
    return ir_.CreateAnd(ThreadMachine::blockField(offset), -warpSize);
  }

  Value *addressOf(const ptx::Variable &variable) override {
    const std::optional<std::uint64_t> address = kernel_.program.addressOf(variable);
    return address ? import(*address) : ThreadMachine::addressOf(variable);
  }

  Value *addressOf(const ptx::Function &function) override {
    return import(kernel_.program.addressOf(function));
  }

  Value *isInSpace(Space space, Value *generic) override {
    if (space != Space::Const)
      return ThreadMachine::isInSpace(space, generic);
    const auto [begin, bytes] = kernel_.program.constantRange();
    return ir_.CreateICmpULT(ir_.CreateSub(generic, import(begin)), ir_.getInt64(bytes));
  }

  Values load(const Access &access, unsigned bits, unsigned count) override {
    if (isPrivate(access))
      return ThreadMachine::load(weakened(access), bits, count);
    const unsigned partBits = std::min(bits, maxElementBits);
    const unsigned parts = bits / partBits;
    Value *loaded = mark(ir_, Marker::Load,
                         {checkedAddress(access, bits / 8 * count), ir_.getInt32(access.order),
                          ir_.getInt32(partBits), ir_.getInt32(parts * count)});
    Values elements(count);
    for (const auto &[i, part] : llvm::enumerate(resultsOf(loaded, parts * count, partBits))) {
      Value *&element = elements[i / parts];
      Value *wide = ir_.CreateZExt(part, ir_.getIntNTy(bits));
      element = element ? ir_.CreateOr(element, ir_.CreateShl(wide, i % parts * partBits)) : wide;
    }
    return elements;
  }

  void store(const Access &access, llvm::ArrayRef<Value *> elements) override {
    if (isPrivate(access))
      return ThreadMachine::store(weakened(access), elements);
    const unsigned bits = elements.front()->getType()->getIntegerBitWidth();
    llvm::IntegerType *part = ir_.getIntNTy(std::min(bits, maxElementBits));
    Values operands = {checkedAddress(access, bits / 8 * elements.size()),
                       ir_.getInt32(access.order)};
    for (Value *element : elements)
      for (unsigned low = 0; low < bits; low += maxElementBits)
        operands.push_back(ir_.CreateTrunc(low ? ir_.CreateLShr(element, low) : element, part));
    mark(ir_, Marker::Store, operands);
  }

  Value *update(const Access &access, unsigned bits,
                llvm::function_ref<Value *(Value *)> change) override {
    Values operands = {checkedAddress(access, bits / 8), ir_.getInt32(access.order)};
    auto *old = llvm::cast<llvm::Instruction>(
        ir_.CreateFreeze(llvm::PoisonValue::get(ir_.getIntNTy(bits))));
    operands.append(outline(*old, ir_.CreateRet(change(old))));
    return mark(ir_, Marker::Update, operands, bits);
  }

  void copy(const Access &target, const Access &source, Value *bytes) override {
    mark(ir_, Marker::Copy, {checkedAddress(target, 16), checkedAddress(source, 16), bytes});
  }

  /// An indirect call becomes a choice between direct ones.
  void call(const CallOperands &operands, Value *target) override {
    if (!target)
      return ThreadMachine::call(operands, nullptr);
    llvm::BasicBlock *done = newBlock();
    for (const ptx::Function *function : kernel_.plan.indirectTargets) {
      if (function->results.size() != operands.results.size() ||
          function->parameters.size() != operands.arguments.size() || !kernel_.codeOf(*function))
        continue;
      const ptx::Operand callee = {.kind = ptx::OperandKind::Function, .function = function};
      CallOperands direct = operands;
      direct.callee = &callee;
      when(ir_.CreateICmpEQ(target, addressOf(*function)), [&] {
        ThreadMachine::call(direct, nullptr);
        ir_.CreateBr(done);
        startUnreachable();
      });
    }
    stop(Stop::BadCallTarget);
    continueAt(done);
  }

  Values collective(Collective collective, std::uint32_t config, Value *mask,
                    llvm::ArrayRef<Value *> inputs, unsigned outputs) override {
    const Marker marker = collective == converge  ? Marker::Converge
                          : collective == ballot  ? Marker::Ballot
                          : collective == shuffle ? Marker::Shuffle
                                                  : Marker::Collective;
    Values operands = {import(reinterpret_cast<std::uint64_t>(collective)), ir_.getInt32(config),
                       ir_.getInt32(outputs), line(), mask};
    llvm::append_range(operands, inputs);
    return resultsOf(mark(ir_, marker, operands), outputs, 32);
  }

  Value *callHost(void *function, llvm::Type *scalarResult, llvm::ArrayRef<Value *> arguments,
                  bool pure) override {
    const bool isService = !arguments.empty() && arguments.front() == thread();
    Value *code =
        isService ? nullptr
                  : imports_.load(ir_, ir_.getPtrTy(), reinterpret_cast<std::uint64_t>(function));
    Value *call = ThreadMachine::callHost(function, scalarResult, arguments, pure);
    if (code)
      llvm::cast<llvm::CallInst>(call)->setCalledOperand(code);
    return call;
  }

private:
  Value *import(std::uint64_t address) { return imports_.load(ir_, ir_.getInt64Ty(), address); }

  bool isPrivate(const Access &access) {
    return access.variable && privateStorage(*access.variable) &&
           access.offset < access.variable->bytes;
  }

  static Access weakened(Access access) {
    access.order = Access::Weak;
    return access;
  }

  Value *checkedAddress(const Access &access, unsigned bytes) {
    Value *address = access.variable
                         ? ir_.CreateAdd(addressOf(*access.variable), ir_.getInt64(access.offset))
                         : access.address;
    if (access.space != Space::Shared)
      return address;
    address = ir_.CreateTrunc(address, ir_.getInt32Ty());
    mark(ir_, Marker::CheckShared, {address, ir_.getInt32(bytes)});
    return address;
  }

  Values resultsOf(Value *producer, unsigned count, unsigned bits) {
    Values results;
    for (unsigned i = 0; i < count; ++i)
      results.push_back(mark(ir_, Marker::Result, {producer, ir_.getInt32(i)}, bits));
    return results;
  }

  /// Moves what depends on `old`, up to `end`, into a new function of it. Gives that function,
  /// and then its other arguments.
  Values outline(llvm::Instruction &old, llvm::ReturnInst *end) {
    llvm::SetVector<Value *> moved, arguments;
    arguments.insert(&old);
    for (llvm::Instruction &next :
         llvm::make_range(std::next(old.getIterator()), ir_.GetInsertPoint())) {
      const auto dependsOnOld = [&](Value *used) { return used == &old || moved.contains(used); };
      if (&next != end && llvm::none_of(next.operands(), dependsOnOld))
        continue;
      for (Value *used : next.operands())
        if (!llvm::isa<llvm::Constant>(used) && !moved.contains(used))
          arguments.insert(used);
      moved.insert(&next);
    }
    const auto types =
        llvm::map_to_vector(arguments, [](Value *value) { return value->getType(); });
    auto *function =
        llvm::Function::Create(llvm::FunctionType::get(old.getType(), types, false),
                               llvm::Function::InternalLinkage, "", target_.getParent());
    auto *body = llvm::BasicBlock::Create(ir_.getContext(), "", function);
    for (Value *instruction : moved)
      llvm::cast<llvm::Instruction>(instruction)->moveBefore(*body, body->end());
    for (const auto &[outer, inner] : llvm::zip(arguments, function->args()))
      outer->replaceUsesWithIf(&inner,
                               [&](llvm::Use &use) { return moved.contains(use.getUser()); });
    Values results(arguments.begin(), arguments.end());
    results.front() = function;
    old.eraseFromParent();
    return results;
  }

  const LaneLayout layout_;
  Imports &imports_;
};

class LaneTranslator final : public Translator {
public:
  LaneTranslator(LaneLayout layout, std::vector<std::uint64_t> &imports)
      : layout_(layout), imports_(imports) {}

  std::optional<Failure> translate(KernelBuilder &kernel, const ptx::Function &source,
                                   llvm::Function &target) override {
    if (std::optional<Failure> failure =
            LaneMachine(kernel, source, target, layout_, imports_).translate())
      return failure;
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(target)))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        if (const auto *pointer = llvm::dyn_cast<llvm::ConstantExpr>(call->getCalledOperand()))
          replaceEngineCall(*call, constantOperand(*pointer, 0), kernel.services);
    return std::nullopt;
  }

private:
  static Marker markerFor(std::uint64_t address, const Services &services) {
    const auto at = [](auto *service) { return reinterpret_cast<std::uint64_t>(service); };
    const std::pair<std::uint64_t, Marker> markers[] = {
        {at(services.barrierSync), Marker::BarrierSync},
        {at(services.barrierArrive), Marker::BarrierArrive},
        {at(services.activeMask), Marker::ActiveMask},
        {at(services.poll), Marker::Poll},
        {at(services.stop), Marker::Stop},
        {at(services.exit), Marker::Exit},
        // Threads take turns in strided loops to share cache lines, as lanes do anyway.
        {at(services.yield), Marker::None}};
    for (const auto &[service, marker] : markers)
      if (service == address)
        return marker;
    return Marker::Builtin;
  }

  void replaceEngineCall(llvm::CallInst &call, std::uint64_t address, const Services &services) {
    llvm::IRBuilder<> ir(&call);
    const Marker marker = markerFor(address, services);
    Values operands(llvm::drop_begin(call.args()));
    if (marker == Marker::Builtin) {
      for (Value *&pointer : operands)
        pointer = ir.CreatePtrToInt(pointer, ir.getInt64Ty());
      operands.insert(operands.begin(), imports_.load(ir, ir.getInt64Ty(), address));
    }
    if (marker != Marker::None)
      if (Value *result = mark(ir, marker, operands); !call.use_empty())
        call.replaceAllUsesWith(result);
    for (const Builtin &builtin : services.builtins)
      if (builtin.endsThread && reinterpret_cast<std::uint64_t>(builtin.address) == address)
        mark(ir, Marker::Exit, {})->setDoesNotReturn();
    call.eraseFromParent();
  }

  const LaneLayout layout_;
  Imports imports_;
};

} // namespace

std::optional<Failure> translateLane(llvm::Module &module, const ModuleLayout &program,
                                     const KernelPlan &plan, const Services &services,
                                     LaneLayout layout, CompiledKernel &kernel) {
  LaneTranslator translator(layout, kernel.imports);
  Services withLanes = services;
  withLanes.translator = &translator;
  return KernelBuilder(module, program, plan, withLanes, Tier::Quick).build(warpEntry);
}

} // namespace opencuda::vgpu::jit
