// The per-thread machine, with a probe before everything that the checker must see.
#include "runtime/vgpu/check/Settings.h"
#include "runtime/vgpu/check/code/DeferringMachine.h"
#include "runtime/vgpu/check/code/Facts.h"
#include "runtime/vgpu/check/code/FramePlan.h"
#include "runtime/vgpu/check/code/TaintFlow.h"
#include "runtime/vgpu/check/code/Translators.h"

namespace opencuda::vgpu::check {
namespace {

using jit::Access;
using jit::KernelBuilder;
using jit::Values;
using llvm::Value;
using ptx::Space;

constexpr std::size_t allocaGap = 64;

/// How far one compilation of a kernel has come.
struct Progress {
  KernelTables &tables;
  std::uint32_t sites = 0;
  unsigned waits = 0;
};

class CheckingMachine final : public DeferringMachine {
public:
  CheckingMachine(KernelBuilder &kernel, const ptx::Function &source, llvm::Function &target,
                  Progress &progress)
      : DeferringMachine(kernel, source, target), progress_(progress),
        facts_(findFacts(kernel.program.module(), source, control_, progress.waits)),
        plan_(kernel.program.module(), source), flow_(target.getContext()) {}

  Value *readRegister(unsigned index) override {
    Value *bits = DeferringMachine::readRegister(index);
    if (settings.tracksValues())
      flow_.set(bits, taintsRead_.emplace_back(loadTaint(registerTaints_[index])));
    return bits;
  }

  void writeRegister(unsigned index, Value *bits) override {
    DeferringMachine::writeRegister(index, bits);
    if (!settings.tracksValues())
      return;
    const bool packs = current_ && isAnyOf(current_->opcode, {"prmt", "bfi", "bfe", "shf"});
    storeTaint(registerTaints_[index], packs ? combineRead(llvm::Intrinsic::umin) : flow_.of(bits));
  }

  using DeferringMachine::addressOf;
  Value *addressOf(const ptx::Variable &variable) override {
    if (variable.space != Space::Local)
      return DeferringMachine::addressOf(variable);
    return ir_.CreateAdd(frame_, ir_.getInt64(plan_.offsetOf(variable)));
  }

  Values load(const Access &access, unsigned bits, unsigned count) override {
    const bool tracks = settings.tracksValues();
    if (access.space == Space::Param) {
      const Values elements = DeferringMachine::load(access, bits, count);
      if (tracks && isScalar(access.variable))
        flow_.set(elements.front(), loadTaint(parameterTaints_[access.variable]));
      return elements;
    }
    const Access checked = check(access, Action::Read, bits, count);
    if (const unsigned pieces = deferredPieces())
      deferPieces(checked, bits * count / pieces, pieces);
    Values taints;
    for (unsigned i = 0; tracks && i < count; ++i)
      taints.push_back(ir_.CreateLoad(ir_.getInt32Ty(), passedTaint(i)));
    const Values elements = DeferringMachine::load(checked, bits, count);
    for (const auto &[element, taint] : llvm::zip(elements, taints))
      flow_.set(element, taint);
    return elements;
  }

  void store(const Access &access, llvm::ArrayRef<Value *> elements) override {
    if (access.space == Space::Param) {
      if (settings.tracksValues() && isScalar(access.variable))
        storeTaint(parameterTaints_[access.variable], flow_.of(elements.front()));
      return DeferringMachine::store(access, elements);
    }
    const unsigned bits = elements.front()->getType()->getIntegerBitWidth();
    for (unsigned i = 0; i < elements.size(); ++i) {
      if (settings.tracksValues())
        ir_.CreateStore(flow_.of(elements[i]), passedTaint(i));
      if (settings.kinds.has(Kind::Race))
        ir_.CreateAlignedStore(elements[i], field(offsetof(Observation, stored) + i * bits / 8),
                               llvm::Align());
    }
    DeferringMachine::store(check(access, Action::Write, bits, elements.size()), elements);
  }

  Value *update(const Access &access, unsigned bits,
                llvm::function_ref<Value *(Value *)> change) override {
    if (settings.tracksValues())
      ir_.CreateStore(combineRead(llvm::Intrinsic::umax), passedTaint(0));
    Access update = access;
    if (facts().discardsResult)
      update.order = Access::Weak;
    return DeferringMachine::update(check(update, Action::Update, bits, 1), bits, change);
  }

  void copy(const Access &target, const Access &source, Value *bytes) override {
    probe(probes::copy,
          {pointerTo(accessSite(source, Action::Read, 32, 4)), addressIn(source),
           pointerTo(accessSite(target, Action::Write, 32, 4)), addressIn(target), bytes});
    DeferringMachine::copy(target, source, bytes);
  }

  void fence(llvm::AtomicOrdering ordering) override {
    if (settings.kinds.has(Kind::Race) && isAnyOf(current_->opcode, {"fence", "membar"}))
      probe(probes::fence, {plainSite()});
    DeferringMachine::fence(ordering);
  }

  Value *allocateStack(Value *bytes, unsigned align) override {
    Value *padded =
        ir_.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat, bytes, ir_.getInt64(allocaGap));
    Value *base = DeferringMachine::allocateStack(padded, align);
    probe(probes::addLocal, {base, bytes, ir_.getInt32(false)});
    return base;
  }

  void restoreStack(Value *saved) override {
    probe(probes::restoreStack, {saved});
    DeferringMachine::restoreStack(saved);
  }

  void branch(const ptx::Operand &label) override {
    if (const Facts::Spin spin = facts().spin) {
      kernel_.noteSynchronisation();
      probe(probes::spin, {plainSite(), ir_.getInt32(spin == Facts::Polling)});
    }
    DeferringMachine::branch(label);
  }

  void branchIndexed(Value *index, const ptx::Operand &list) override {
    use(flow_.of(index));
    DeferringMachine::branchIndexed(index, list);
  }

  void call(const jit::CallOperands &operands, Value *target) override {
    const ptx::Function *callee = operands.callee->function;
    const bool isBuiltin = callee && !callee->defined;
    if (isBuiltin)
      announce(plainSite());
    else if (!facts().site.inLibrary)
      ir_.CreateStore(plainSite(), callerSlot());
    if (settings.tracksValues() && isBuiltin)
      for (const ptx::Operand &argument : operands.arguments)
        use(loadTaint(parameterTaints_[argument.variable]));
    sendTaints(operands.arguments);
    DeferringMachine::call(operands, target);
    if (!isBuiltin)
      receiveTaints(operands.results);
  }

  void returnToCaller() override {
    if (outerFrames_)
      probe(probes::keepFrames, {outerFrames_});
    sendTaints(source_.results);
    DeferringMachine::returnToCaller();
  }

  Value *barrierSync(Value *id, Value *count, Value *vote) override {
    announce(plainSite());
    return DeferringMachine::barrierSync(id, count, vote);
  }

  void barrierArrive(Value *id, Value *count) override {
    announce(plainSite());
    DeferringMachine::barrierArrive(id, count);
  }

  Values collective(jit::Collective collective, std::uint32_t config, Value *mask,
                    llvm::ArrayRef<Value *> inputs, unsigned outputs) override {
    announce(plainSite());
    const bool carriesTaint =
        settings.tracksValues() && (collective == jit::shuffle || collective == jit::reduce);
    if (carriesTaint)
      ir_.CreateStore(flow_.of(inputs.front()), passedTaint(0));
    const Values results = DeferringMachine::collective(collective, config, mask, inputs, outputs);
    if (carriesTaint)
      flow_.set(results.front(), ir_.CreateLoad(ir_.getInt32Ty(), passedTaint(0)));
    return results;
  }

private:
  void enter() override {
    DeferringMachine::enter();
    observation_ = KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), block_,
                                               offsetof(jit::BlockState, observation));
    bounds_ = KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), observation_,
                                          offsetof(Observation, bounds));
    if (source_.kernel)
      enterKernel();
    else
      receiveTaints(source_.parameters);
    frame_ = ir_.getInt64(0);
    if (plan_.isEmpty())
      return;
    const Layout &layout =
        progress_.tables.frames.try_emplace(source_.index, plan_.layout).first->second;
    frame_ = toInteger(frameSlot(layout.bytes, plan_.align));
    outerFrames_ = probe(probes::addFrame, {frame_, KernelBuilder::hostPointer(ir_, &layout)});
    for (const ptx::Variable *parameter : plan_.exposedParameters)
      probe(probes::addLocal,
            {addressOf(*parameter), ir_.getInt64(parameter->bytes), ir_.getInt32(true)});
  }

  void enterKernel() {
    // Only threads that have fibers can run in any order.
    if (settings.seed)
      kernel_.noteSynchronisation();
    // The thread that last had this number may have ended inside a function.
    if (kernel_.plan.functions.size() > 1) {
      probe(probes::keepFrames, {ir_.getInt32(0)});
      ir_.CreateStore(llvm::ConstantPointerNull::get(ir_.getPtrTy()), callerSlot());
    }
  }

  void emit(const ptx::Instruction &instruction) override {
    flow_.clear();
    taintsRead_.clear();
    if (instruction.guard && instruction.guard->kind == ptx::OperandKind::Register &&
        settings.tracksValues())
      use(loadTaint(registerTaints_[instruction.guard->index]));
    const std::optional<ptx::Instruction> relocated = plan_.relocate(instruction);
    usesFrame_ = relocated.has_value();
    DeferringMachine::emit(relocated ? *relocated : instruction);
  }

  template <typename R, typename... Parameters>
  Value *probe(R (*function)(jit::ThreadState *, Parameters...), Values arguments) {
    arguments.insert(arguments.begin(), thread());
    return KernelBuilder::callHost(ir_, reinterpret_cast<void *>(function),
                                   std::is_void_v<R> ? ir_.getVoidTy() : ir_.getInt32Ty(),
                                   arguments);
  }

  // Sites.

  const Facts &facts() const { return facts_[current_ - source_.body.data()]; }

  const Site &keep(Site site) {
    std::deque<Site> &sites = progress_.tables.sites;
    site.index = progress_.sites++;
    return site.index < sites.size() ? sites[site.index] : sites.emplace_back(site);
  }

  Value *pointerTo(const Site &site) { return KernelBuilder::hostPointer(ir_, &site); }
  Value *plainSite() { return pointerTo(keep(facts().site)); }

  const Site &accessSite(const Access &access, Action action, unsigned bits, unsigned count) {
    Site site = facts().site;
    site.action = action;
    site.space = access.space;
    site.elementBytes = bits / 8;
    site.elements = count;
    site.strong = access.order != Access::Weak || action == Action::Update;
    site.releases &= site.strong && action != Action::Read;
    site.widened &= action != Action::Write;
    site.speculative |= deferredPieces() != 0;
    return keep(site);
  }

  void deferPieces(const Access &access, unsigned bits, unsigned count) {
    Site site = facts().site;
    site.action = Action::Read;
    site.space = access.space;
    site.elementBytes = bits / 8;
    site.unusedElements = 0;
    for (unsigned i = 0; i < count; ++i)
      defer(i, pointerTo(keep(site)), ir_.CreateAdd(access.address, ir_.getInt64(i * bits / 8)));
  }

  Value *field(std::size_t offset) { return offsetBy(observation_, offset); }
  void announce(Value *site) { ir_.CreateStore(site, field(offsetof(Observation, site))); }

  Value *callerSlot() {
    Value *index = ir_.CreateAdd(
        ir_.CreateMul(threadField(offsetof(jit::ThreadState, warpid)), ir_.getInt32(jit::warpSize)),
        threadField(offsetof(jit::ThreadState, laneid)));
    return ir_.CreateGEP(ir_.getPtrTy(), field(offsetof(Observation, callers)), index);
  }

  // Addresses.

  Value *addressIn(const Access &access) {
    Value *address = access.variable
                         ? ir_.CreateAdd(addressOf(*access.variable), ir_.getInt64(access.offset))
                         : access.address;
    return access.space == Space::Shared ? ir_.CreateAnd(address, 0xffffffff) : address;
  }

  bool isPlainlyInBounds(const Access &access, std::size_t bytes) const {
    const ptx::Variable *variable = access.variable;
    return usesFrame_ ||
           (variable && access.offset % bytes == 0 && variable->align >= bytes &&
            access.offset < variable->bytes && access.offset + bytes <= variable->bytes);
  }

  /// A rotation moves the bits of a misaligned address to the top, so one comparison tests all.
  void checkBounds(const Site &site, Value *address) {
    Value *bounds = offsetBy(bounds_, site.index * sizeof(Bounds));
    Value *offset =
        ir_.CreateSub(site.space == Space::Local ? ir_.CreateSub(address, frame_) : address,
                      ir_.CreateLoad(ir_.getInt64Ty(), bounds));
    Value *slot = ir_.CreateIntrinsic(ir_.getInt64Ty(), llvm::Intrinsic::fshr,
                                      {offset, offset, ir_.getInt64(llvm::Log2_64(site.bytes()))});
    Value *count = ir_.CreateLoad(ir_.getInt64Ty(), offsetBy(bounds, offsetof(Bounds, count)));
    rarely(ir_.CreateICmpUGE(slot, count),
           [&] { probe(probes::leaveBounds, {pointerTo(site), address, frame_}); });
  }

  /// Gives the access in terms of the new frame.
  Access check(const Access &access, Action action, unsigned bits, unsigned count) {
    const Site &site = accessSite(access, action, bits, count);
    Value *address = addressIn(access);
    if (settings.tracksValues() && access.address)
      use(flow_.of(access.address));
    offerHeldReads(observation_);
    if (settings.seesEveryAccess())
      probe(probes::access, {pointerTo(site), address});
    else if (settings.kinds.has(Kind::Memory) && !isPlainlyInBounds(access, site.bytes()))
      checkBounds(site, address);
    if (access.order != Access::Weak && action != Action::Write) {
      announce(pointerTo(site));
      ir_.CreateStore(address, field(offsetof(Observation, address)));
    }
    return {.space = access.space, .order = access.order, .address = address};
  }

  // Taints. A slot is made at its first use, and is promoted along with the registers.

  llvm::AllocaInst *taintSlot(llvm::AllocaInst *&slot) {
    return slot ? slot : slot = registers_.emplace_back(prologue_.CreateAlloca(ir_.getInt32Ty()));
  }
  Value *loadTaint(llvm::AllocaInst *&slot) {
    return ir_.CreateLoad(ir_.getInt32Ty(), taintSlot(slot));
  }
  void storeTaint(llvm::AllocaInst *&slot, Value *taint) {
    ir_.CreateStore(taint, taintSlot(slot));
  }
  Value *passedTaint(unsigned position) {
    return field(offsetof(Observation, taints) + position * sizeof(Taint));
  }

  Value *combineRead(llvm::Intrinsic::ID extreme) {
    Value *taint = nullptr;
    for (Value *read : llvm::drop_begin(taintsRead_, current_->guard.has_value()))
      taint = taint ? ir_.CreateBinaryIntrinsic(extreme, taint, read) : read;
    return taint ? taint : ir_.getInt32(0);
  }

  void use(Value *taint) {
    if (!TaintFlow::isClean(taint))
      rarely(ir_.CreateIsNotNull(taint), [&] { probe(probes::use, {plainSite(), taint}); });
  }

  /// Structures travel untainted.
  static bool isScalar(const ptx::Variable *parameter) {
    return parameter && parameter->bytes == parameter->elementBytes;
  }

  void sendTaints(std::span<const ptx::Operand> parameters) {
    for (unsigned i = 0; i < passedCount(parameters); ++i)
      ir_.CreateStore(loadTaint(parameterTaints_[parameters[i].variable]), passedTaint(i));
  }

  void receiveTaints(std::span<const ptx::Operand> parameters) {
    for (unsigned i = 0; i < passedCount(parameters); ++i)
      if (isScalar(parameters[i].variable))
        storeTaint(parameterTaints_[parameters[i].variable],
                   ir_.CreateLoad(ir_.getInt32Ty(), passedTaint(i)));
  }

  static std::size_t passedCount(std::span<const ptx::Operand> parameters) {
    return settings.tracksValues()
               ? std::min<std::size_t>(parameters.size(), Observation::maxTaints)
               : 0;
  }

  Progress &progress_;
  const std::vector<Facts> facts_;
  const FramePlan plan_;
  Value *observation_ = nullptr;
  Value *bounds_ = nullptr;
  Value *frame_ = nullptr;
  /// Null if the function has no frame.
  Value *outerFrames_ = nullptr;
  /// The current instruction names a local variable by its constant offset.
  bool usesFrame_ = false;

  TaintFlow flow_;
  /// Of the registers that the current instruction has read, its guard first.
  Values taintsRead_;
  std::map<unsigned, llvm::AllocaInst *> registerTaints_;
  std::map<const ptx::Variable *, llvm::AllocaInst *> parameterTaints_;
};

class CheckingTranslator final : public jit::Translator {
public:
  explicit CheckingTranslator(KernelTables &tables) : progress_{tables} {}

  std::optional<Failure> translate(KernelBuilder &kernel, const ptx::Function &source,
                                   llvm::Function &target) override {
    if (source.kernel)
      progress_.sites = progress_.waits = 0;
    return CheckingMachine(kernel, source, target, progress_).translate();
  }

private:
  Progress progress_;
};

} // namespace

std::shared_ptr<jit::Translator> checkingTranslator(KernelTables &tables) {
  return std::make_shared<CheckingTranslator>(tables);
}

} // namespace opencuda::vgpu::check
