// Writes the function that runs a warp, from the one that runs a lane.
#pragma once

#include "runtime/vgpu/jit/Machine.h"
#include "runtime/vgpu/jit/warp/Analysis.h"
#include "runtime/vgpu/jit/warp/Markers.h"
#include "runtime/vgpu/jit/warp/Stages.h"

namespace opencuda::vgpu::jit {

class Widener {
public:
  Widener(llvm::Function &lane, llvm::Function &warp, CompiledKernel &kernel);

  std::optional<Failure> run();

private:
  using Step = Analysis::Step;
  using Instruction = llvm::Instruction;

  /// What a value of the lane has become.
  struct Wide {
    /// One for each group, unless it varies freely.
    llvm::SmallVector<Value *, 4> bases;
    Value *vector = nullptr;
    /// A predicate's lanes as bits. Its vector is of use only in the block that has made it.
    Value *bits = nullptr;
    /// Where an integer of more than 64 bits is kept instead.
    Value *memory = nullptr;
  };

  /// Each lane's address, as in LaneAccess; or `anywhere`, an array of whole addresses.
  struct Addresses {
    Value *base = nullptr;
    Value *offsets = nullptr;
    unsigned shift = 0;
    Value *anywhere = nullptr;
    /// The offsets as a vector, if all are known to keep the alignment of the base.
    Value *alignedOffsets = nullptr;
  };

  /// The operands of a Load or a Store.
  struct Move {
    Value *address;
    Access::Order order;
    llvm::IntegerType *element;
    unsigned count;

    unsigned elementBytes() const { return element->getBitWidth() / 8; }
    unsigned bytes() const { return elementBytes() * count; }
    bool isOneWord() const { return count == 1 && elementBytes() == 4; }
    bool isFourWords() const { return count == 4 && elementBytes() == 4; }
    bool isShared() const { return address->getType()->isIntegerTy(32); }
  };

  // Control.cpp
  void declareVariables();
  void writeBlock(unsigned place);
  void write(Instruction &instruction);
  void leaveBlock(Instruction &terminator);
  void sendLanes(llvm::BasicBlock *target, Value *lanes);
  void passValue(llvm::PHINode &phi, Value *lanesToBlend);
  /// Goes to the first of `waiting`. Lanes are known to be at `occupied`, if that is given.
  void goOn(const Places &waiting, std::optional<unsigned> occupied = std::nullopt);
  /// After a service that may have given active lanes to another strand.
  void dropPartedLanes();
  /// Only one is run. Both give values of the same types.
  Values either(Value *usual, llvm::function_ref<Values()> usually,
                llvm::function_ref<Values()> otherwise);
  void rarely(Value *condition, llvm::function_ref<void()> body);
  void forEachActiveLane(llvm::function_ref<void(Value *lane)> body);
  /// `seen` gives a digest of what the lanes have just read, or 0.
  void poll(llvm::function_ref<Value *()> seen);
  llvm::BasicBlock *newBlock() { return llvm::BasicBlock::Create(ir_.getContext(), "", &warp_); }
  llvm::AllocaInst *variable(llvm::Type *type) { return prologue_.CreateAlloca(type); }
  Value *read(llvm::AllocaInst *slot) { return ir_.CreateLoad(slot->getAllocatedType(), slot); }
  Value *active() { return read(active_); }
  Value *allActive() { return ir_.CreateICmpEQ(active(), ir_.getInt32(-1)); }
  Value *lowestLane(Value *lanes);

  // Values.cpp
  void compute(Instruction &instruction);
  void computeBases(Instruction &instruction, const Shape &shape);
  Value *extendBase(Instruction &extension, const Shape &shape, unsigned firstLane);
  Value *confirmBase(Instruction &instruction, const Shape &shape, Value *base);
  /// The bits of a comparison, if they can be had without vectors; or null.
  Value *compareAsRun(Instruction &instruction);
  void computePredicate(Instruction &instruction);
  Value *computeVector(Instruction &instruction);
  void computeLaneByLane(Instruction &instruction);
  Value *cloneWith(Instruction &instruction, llvm::ArrayRef<Value *> operands, llvm::Type *type);
  /// The base of the group that has `lane`.
  Value *baseOf(Value *value, unsigned lane = 0);
  Value *vectorOf(Value *value);
  Value *bitsOf(Value *predicate);
  Value *valueIn(Value *value, Value *lane);
  Value *expand(Value *bits);
  Value *splat(Value *scalar) { return ir_.CreateVectorSplat(warpSize, scalar); }
  static llvm::VectorType *lanesOf(llvm::Type *scalar) {
    return llvm::FixedVectorType::get(scalar, warpSize);
  }
  void define(Value *value, Value *scalarOrVector);
  /// Room for `count` rows of 32 values, one after another, until the next instruction.
  Value *scratch(llvm::Type *scalar, unsigned count = 1);
  /// The same, filled with `vectors`, which are of one type.
  Value *scratchWith(llvm::ArrayRef<Value *> vectors, unsigned count = 0);
  Values readRows(Value *rows, llvm::Type *scalar, unsigned count);
  /// Gives what fetches one lane's value, in a loop that starts later.
  std::function<Value *(Value *lane)> laneReader(Value *value);
  /// Defines `result` with what `body` gives for each active lane.
  void defineLaneByLane(Instruction &result, llvm::function_ref<Value *(Value *lane)> body);
  Value *constantWords(llvm::ArrayRef<std::uint32_t> words);
  Value *offsetTable(const Shape &shape);
  static Value *offsetVector(const Shape &shape, llvm::Type *type);

  // Memory.cpp
  void load(Instruction &marker);
  void store(Instruction &marker);

  Addresses addressesOf(const Move &move, bool loads);
  /// Loads if there are no `vectors` to store.
  Values moveScattered(const Move &move, llvm::ArrayRef<Value *> vectors, bool rare);
  void checkShared(Instruction &marker);
  void update(Instruction &marker);
  void copy(Instruction &marker);
  Value *form(Value *lanes, unsigned bytes, unsigned shift = 0);
  void recordAccess(Value *base, Value *offsets, Value *lanes, unsigned bytes, unsigned shift = 0);
  Value *translate(Value *address, unsigned bytes);
  /// The host's pointer for a scalar address, which `lanes` are about to access.
  Value *pointerTo(Value *address, unsigned bytes, Value *lanes);
  Value *sharedWindow();

  // Patterns.cpp
  Values loadUniform(const Move &move);
  /// Whether the next two can make the access. Unless it loads shared memory, they need all lanes.
  bool hasPattern(const Move &move, bool loads);
  Values loadPattern(const Move &move);
  void storePattern(const Move &move, llvm::ArrayRef<Value *> vectors);
  /// For each group, the host's address for the offset 0.
  Values groupPointers(const Move &move);
  /// Of some lanes of a pattern. It loads if there are no `vectors` to store.
  Values moveMasked(const Move &move, llvm::ArrayRef<Value *> vectors);
  Values gather(const Move &move, const Addresses &at);
  /// Makes this load and the three of the next words as one, if there are such.
  bool gatherWithNeighbours(Instruction &marker, const Move &move);
  /// The host's address for the offset 0, and the offset of the first active lane.
  std::pair<Value *, Value *> gatherOrigin(const Move &move, const Addresses &at);

  // Meetings.cpp
  Value *functionOf(Instruction &marker);
  void collective(Instruction &marker);
  /// The results of a collective that needs no other lanes; nothing if only the engine can tell.
  std::function<Values()> shortcutFor(Instruction &marker);
  void barrier(Instruction &marker);
  void activeMask(Instruction &marker);
  /// What follows a load of that order.
  void observe(Access::Order order, llvm::function_ref<Value *()> seen);
  Value *digestOf(Value *address, Value *value);
  void keepInStep();
  void callBuiltin(Instruction &marker);
  Value *field(std::size_t offset) {
    return ir_.CreateConstGEP1_64(ir_.getInt8Ty(), state(), offset);
  }
  Value *readField(std::size_t offset, unsigned bits = 32) {
    return ir_.CreateLoad(ir_.getIntNTy(bits), field(offset));
  }
  Value *state() { return warp_.getArg(0); }
  /// The member of WarpServices at `offset`.
  Value *service(std::size_t offset);
  void callService(std::size_t offset, Values arguments, bool rare = false);

  llvm::Function &lane_;
  llvm::Function &warp_;
  CompiledKernel &kernel_;
  const Analysis analysis_;
  llvm::IRBuilder<> ir_;
  llvm::IRBuilder<> prologue_;

  /// By place: the block's code, the way past it, and the lanes that wait there.
  std::vector<llvm::BasicBlock *> bodies_;
  std::vector<llvm::BasicBlock *> skips_;
  std::vector<llvm::AllocaInst *> waitingLanes_;
  unsigned place_ = 0;
  llvm::AllocaInst *active_ = nullptr;
  llvm::AllocaInst *pollsLeft_ = nullptr;

  llvm::DenseMap<Value *, Wide> values_;
  /// For each phi: its bases, its vector or its bits.
  llvm::DenseMap<Value *, llvm::SmallVector<llvm::AllocaInst *, 1>> phis_;
  /// Of each Load and collective.
  llvm::DenseMap<Value *, Values> results_;
  llvm::DenseMap<llvm::Constant *, Value *> tables_;
  llvm::AllocaInst *scratch_ = nullptr;
  std::size_t scratchUsed_ = 0;
  std::size_t scratchBytes_ = 0;
  /// The calls of atomics' changes, to be inlined.
  std::vector<llvm::CallInst *> changes_;
  std::optional<Failure> failure_;
};

} // namespace opencuda::vgpu::jit
