// The kernels and parallel regions of a program as Clang emits them, and the steps that lower them.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <string>
#include <vector>

namespace opencuda::codegen::openmp {

using Functions = llvm::SetVector<llvm::Function *>;

/// A `parallel` construct: one call of `__kmpc_parallel_60`.
struct Region {
  /// An outlined function takes two thread numbers, and then the captured values.
  static constexpr unsigned firstCapturedParameter = 2;

  llvm::CallInst *call = nullptr;
  llvm::Function *outlined = nullptr;
  /// The stores that fill the call's array of captured values, in the array's order.
  std::vector<llvm::StoreInst *> captures;

  llvm::Value *condition() const { return call->getArgOperand(2); }
  /// -1 without a num_threads clause.
  llvm::Value *threads() const { return call->getArgOperand(3); }
  /// Whether those two are arithmetic on constants and parameters, and so alike for all threads.
  bool hasUniformWidth() const;
};

enum class Mode {
  /// All threads run the whole kernel.
  Spmd,
  /// Thread 0 runs the code between parallel regions and wakes the others for each.
  Generic,
  /// There is no parallel region, so each team is one thread.
  Serial,
};

/// The fields of the configuration that Clang leaves for libomptarget, in their order.
enum class Setting : unsigned {
  ExecutionMode = 2,
  MinThreads,
  MaxThreads,
  ReductionBytes = 7,
  ReductionSlots,
};

struct Kernel {
  llvm::Function *function = nullptr;
  /// The call of `__kmpc_target_init`.
  llvm::CallInst *start = nullptr;
  /// The functions that run outside parallel regions, and the regions that they start.
  Functions teamCode;
  std::vector<Region *> regions;

  Mode mode = Mode::Serial;
  /// Why it has that mode, for the user.
  std::string reason;

  llvm::GlobalVariable &environment() const;
  int64_t get(Setting setting) const;
  void set(Setting setting, int64_t value) const;
  bool isSpmdForClang() const;
  /// Where the threads go that `start` tells to run the region's code.
  llvm::BasicBlock &regionCode() const;
  /// The calls that `teamCode` makes of the function with this name.
  std::vector<llvm::CallInst *> teamCallsOf(llvm::StringRef name) const;
};

class RegionGraph {
public:
  explicit RegionGraph(llvm::Module &module);

  /// All that `roots` may call, themselves included, short of entering a parallel region.
  Functions reachableFrom(llvm::ArrayRef<llvm::Function *> roots) const;
  bool isRecursive(llvm::Function &function) const;
  /// A call through a pointer may reach any function of its type whose address the program takes.
  llvm::SmallVector<llvm::Function *> targetsOf(const llvm::CallInst &call) const;
  std::vector<llvm::CallInst *> callersOf(const llvm::Function &function) const;

  // These two need the kernels' modes.
  /// What thread 0 of a generic kernel may run while the others wait.
  Functions leaderCode() const;
  /// What may run in any other way: in a parallel region, or by all threads of a kernel.
  Functions concurrentCode() const;

  /// Null unless `store` fills a region's array.
  const Region *regionCapturing(const llvm::StoreInst &store) const;

  llvm::Module &module;
  std::deque<Region> regions;
  std::vector<Kernel> kernels;

private:
  void noteCalls(llvm::Function &function);

  std::vector<llvm::Function *> indirectTargets_;
  llvm::DenseMap<const llvm::Function *, std::vector<llvm::CallInst *>> callers_;
  llvm::DenseMap<const llvm::Function *, Functions> callees_;
  llvm::DenseMap<const llvm::StoreInst *, const Region *> capturing_;
};

std::vector<llvm::CallInst *> callsOf(const llvm::Module &module, llvm::StringRef name);
/// Empty unless `value` is a direct call.
llvm::StringRef calleeName(const llvm::Value &value);
llvm::CallInst *callRuntime(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments);
llvm::AllocaInst *reserveInFrame(llvm::Function &function, uint64_t bytes, llvm::Align alignment);
llvm::Value *bytesOf(llvm::AllocaInst &variable, llvm::IRBuilderBase &builder);
/// Returns the variable's ordinary address.
llvm::Constant *reserveInSharedMemory(llvm::Module &module, uint64_t bytes, llvm::Align alignment,
                                      const llvm::Twine &name);

/// Marks a function that, like a kernel, starts with a fresh copy of the runtime's thread state.
inline constexpr llvm::StringLiteral ownThreadAttribute = "opencuda-own-thread";

/// The host runs this kernel once, on one thread, to construct the static variables.
inline constexpr llvm::StringLiteral constructorKernel = "__opencuda_construct";

/// What a kernel calls first, in all its threads, for each static variable of the team.
inline constexpr llvm::StringLiteral teamVariableEntry = "__opencuda_omp_start_team_variable";

/// Makes a task group's copy of a variable, its second argument, known to the tasks.
inline constexpr llvm::StringLiteral taskCopyEntry = "__opencuda_omp_add_task_copy";

/// Whether it is a task group's copy, or one in a reduction that is combined in place.
bool isReductionCopy(const llvm::AllocaInst &variable);

/// Whether the kernel's `distribute` loop is not the outer half of a `distribute parallel for`.
bool hasLoneDistribute(const Kernel &kernel);

// The steps, in the order in which they run.
void initializeTeamVariables(llvm::Module &module);
void recoverLocals(llvm::Module &module);
void copyTaskReductions(llvm::Module &module);
void lowerTasks(llvm::Module &module);
void chooseModes(RegionGraph &program);
void limitThreadsToCopies(const RegionGraph &program);
/// Returns the functions in which each thread of a team takes memory from the heap.
Functions placeLocalVariables(const RegionGraph &program);
void rescheduleDistributeLoops(const RegionGraph &program);
void lowerRegions(const RegionGraph &program);
void passThreadState(llvm::Module &module);

} // namespace opencuda::codegen::openmp
