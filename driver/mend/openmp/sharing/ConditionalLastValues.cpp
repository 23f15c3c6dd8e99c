// Clang: keeps the latest assignment to a `lastprivate(conditional:)` variable in a global, which
//   all teams share and nothing resets. With no assignment, the variable becomes zero.
// Right: each run of the construct has its own result, and with no assignment there is none. Each
//   thread keeps its latest one, and the threads compare them at the end.
// Test: tests/programs/openmp/conditional_last_values.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

// A thread's record is made of 64-bit words. The first is its turn: the iteration of its latest
// assignment plus one, or zero if there was none. The value starts at an aligned place after that.
constexpr uint64_t wordBytes = 8;
constexpr uint64_t valueOffset = 16;
constexpr uint64_t recordBytes = valueOffset + 2 * wordBytes;
constexpr Align recordAlignment = Align::Constant<16>();

AllocaInst *reserveRecord(Function &function) {
  return new AllocaInst(ArrayType::get(Type::getInt8Ty(function.getContext()), recordBytes), 0,
                        nullptr, recordAlignment, "", function.getEntryBlock().begin());
}

void clear(IRBuilder<> &builder, Value *record) {
  builder.CreateMemSet(record, builder.getInt8(0), recordBytes, recordAlignment);
}

Value *callRuntime(IRBuilder<> &builder, StringRef name, Type *result,
                   ArrayRef<Value *> arguments) {
  const auto parameters = map_to_vector(arguments, [](Value *value) { return value->getType(); });
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                name, FunctionType::get(result, parameters, false)),
                            arguments);
}

/// `void merge(Record *mine, Record *other)` for libomp, which leaves the later of the two in both.
Function *makeMerger(Module &module) {
  IRBuilder<> builder(module.getContext());
  Function *merger = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false),
      GlobalValue::InternalLinkage, "keep_later_assignment", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", merger));
  Type *lockType = ArrayType::get(builder.getInt64Ty(), 4);
  Value *nowhere = ConstantPointerNull::get(builder.getPtrTy());
  Value *const lock[] = {
      nowhere, callRuntime(builder, "__kmpc_global_thread_num", builder.getInt32Ty(), nowhere),
      new GlobalVariable(module, lockType, false, GlobalValue::InternalLinkage,
                         Constant::getNullValue(lockType), "later_assignment_lock")};
  callRuntime(builder, "__kmpc_critical", builder.getVoidTy(), lock);
  Value *mine = merger->getArg(0), *other = merger->getArg(1);
  Value *myTurn = builder.CreateLoad(builder.getInt64Ty(), mine);
  Value *isLater = builder.CreateICmpUGT(myTurn, builder.CreateLoad(builder.getInt64Ty(), other));
  Value *earlier = builder.CreateSelect(isLater, other, mine);
  builder.CreateMemCpy(earlier, recordAlignment, builder.CreateSelect(isLater, mine, other),
                       recordAlignment, recordBytes);
  callRuntime(builder, "__kmpc_end_critical", builder.getVoidTy(), lock);
  builder.CreateRetVoid();
  return merger;
}

/// In copyprivate each thread meets thread 0's record. That has the latest after one round, and all
/// have it after two.
void agreeOnHost(IRBuilder<> &builder, CallInst &barrier, Value *record) {
  Value *number = callRuntime(builder, "omp_get_thread_num", builder.getInt32Ty(), {});
  Value *isFirst = builder.CreateZExt(builder.CreateIsNull(number), builder.getInt32Ty());
  Function *merger = makeMerger(*barrier.getModule());
  for (int round = 0; round < 2; ++round)
    callRuntime(builder, "__kmpc_copyprivate", builder.getVoidTy(),
                {barrier.getArgOperand(0), barrier.getArgOperand(1), builder.getInt64(recordBytes),
                 record, merger, isFirst});
}

/// Word by word, so that the record can stay in registers.
void agreeOnDevice(IRBuilder<> &builder, Value *record, uint64_t valueBytes) {
  Type *word = builder.getInt64Ty();
  Value *turn = builder.CreateLoad(word, record);
  const auto agree = [&](uint64_t offset) {
    Value *place = builder.CreatePtrAdd(record, builder.getInt64(offset));
    builder.CreateStore(callRuntime(builder, "__opencuda_omp_word_of_latest", word,
                                    {turn, builder.CreateLoad(word, place)}),
                        place);
  };
  agree(0);
  for (uint64_t offset = 0; offset < valueBytes; offset += wordBytes)
    agree(valueOffset + offset);
}

/// The barrier between the loop and its ending, or null for `simd`, which has one thread.
CallInst *findBarrier(LoadInst &ending, Instruction &inLoop) {
  const DominatorTree dominators(*ending.getFunction());
  for (DomTreeNode *node = dominators.getNode(ending.getParent()); node; node = node->getIDom())
    for (Instruction &instruction : reverse(*node->getBlock()))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledOperand()->getName().starts_with("__kmpc_barrier"))
        return dominators.dominates(call, &inLoop) ? nullptr : call;
  return nullptr;
}

bool isLoadedFrom(const Value *variable, const Value *value) {
  // A bool is narrowed and widened on its way.
  while (isa<CastInst, ICmpInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  const auto *load = dyn_cast<LoadInst>(value);
  return load && load->getPointerOperand()->stripInBoundsConstantOffsets() == variable;
}

/// Clang stores the result in the private variable, and copies that to the original.
void keepOriginalUnless(Value *wasAssigned, LoadInst &ending) {
  auto stores =
      map_range(make_filter_range(
                    make_pointer_range(make_range(ending.getIterator(), ending.getParent()->end())),
                    IsaPred<StoreInst>),
                CastTo<StoreInst>);
  const Value *variable = (*stores.begin())->getPointerOperand()->stripInBoundsConstantOffsets();
  for (StoreInst *copy : stores)
    if (Value *value = copy->getValueOperand(); isLoadedFrom(variable, value)) {
      IRBuilder<> builder(copy);
      Value *old =
          builder.CreateAlignedLoad(value->getType(), copy->getPointerOperand(), copy->getAlign());
      copy->setOperand(0, builder.CreateSelect(wasAssigned, value, old));
    }
}

/// Takes the result out of the record, which is then ready for the construct's next run.
void finishRun(LoadInst &ending, Value *record, Instruction &inLoop) {
  CallInst *barrier = findBarrier(ending, inLoop);
  IRBuilder<> builder(barrier ? static_cast<Instruction *>(barrier) : &ending);
  Value *result = reserveRecord(*ending.getFunction());
  builder.CreateMemCpy(result, recordAlignment, record, recordAlignment, recordBytes);
  clear(builder, record);
  if (barrier && ending.getModule()->getTargetTriple().isNVPTX())
    agreeOnDevice(builder, result, ending.getDataLayout().getTypeStoreSize(ending.getType()));
  else if (barrier)
    agreeOnHost(builder, *barrier, result);
  builder.SetInsertPoint(&ending);
  ending.setOperand(0, builder.CreatePtrAdd(result, builder.getInt64(valueOffset)));
  keepOriginalUnless(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt64Ty(), result)),
                     ending);
}

SmallVector<Instruction *> usersIn(const Function &function, Value &global) {
  SmallVector<Instruction *> users;
  for (User *user : global.users())
    if (auto *instruction = dyn_cast<Instruction>(user);
        instruction && instruction->getFunction() == &function)
      users.push_back(instruction);
  return users;
}

void keepPerThread(Function &function, GlobalVariable &iteration, GlobalVariable &value) {
  AllocaInst *record = reserveRecord(function);
  IRBuilder<> builder(record->getParent(), record->getParent()->getFirstNonPHIOrDbgOrAlloca());
  clear(builder, record);
  Value *myValue = builder.CreatePtrAdd(record, builder.getInt64(valueOffset));

  Type *word = builder.getInt64Ty();
  Instruction *inLoop = nullptr;
  for (Instruction *access : usersIn(function, iteration)) {
    builder.SetInsertPoint(access);
    if (auto *store = dyn_cast<StoreInst>(access)) {
      Value *wide = builder.CreateZExtOrTrunc(store->getValueOperand(), word);
      inLoop = builder.CreateStore(builder.CreateAdd(wide, builder.getInt64(1)), record);
    } else {
      Value *wide = builder.CreateBinaryIntrinsic(
          Intrinsic::usub_sat, builder.CreateLoad(word, record), builder.getInt64(1));
      access->replaceAllUsesWith(builder.CreateZExtOrTrunc(wide, access->getType()));
    }
    access->eraseFromParent();
  }
  for (Instruction *access : usersIn(function, value))
    if (auto *ending = dyn_cast<LoadInst>(access))
      finishRun(*ending, record, *inLoop);
    else
      access->replaceUsesOfWith(&value, myValue);
}

/// Whether code may store to the value in Clang's private structure, whose second field is a flag.
bool mayBeAssigned(const Value &place) {
  return any_of(place.users(), [](const User *user) {
    if (const auto *field = dyn_cast<GetElementPtrInst>(user))
      return field->hasAllZeroIndices() && mayBeAssigned(*field);
    return isa<AddrSpaceCastInst>(user) ? mayBeAssigned(*user) : !isa<LoadInst>(user);
  });
}

/// With no assignment in the code there are no globals, and Clang copies out what was never set.
void keepUnassignedOriginals(Function &function) {
  for (Instruction &instruction : function.getEntryBlock()) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    auto *type = variable ? dyn_cast<StructType>(variable->getAllocatedType()) : nullptr;
    if (!type || type->isLiteral() ||
        !type->getName().starts_with("struct.lasprivate.conditional") || mayBeAssigned(*variable))
      continue;
    for (Instruction &other : make_early_inc_range(instructions(function)))
      if (auto *copy = dyn_cast<StoreInst>(&other);
          copy && isLoadedFrom(variable, copy->getValueOperand()))
        copy->eraseFromParent();
  }
}

void replaceGlobals(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration())
      keepUnassignedOriginals(function);
  const bool isDevice = module.getTargetTriple().isNVPTX();
  for (GlobalVariable &iteration : module.globals()) {
    // The device's names have other separators.
    StringRef name = iteration.getName();
    if (!name.consume_back(isDevice ? "$iv" : ".iv") || !name.drop_front().starts_with("pl_cond"))
      continue;
    GlobalVariable *value = module.getNamedGlobal(name.drop_front());
    if (!value)
      continue;
    convertUsersOfConstantsToInstructions({&iteration, value});
    // The instances of a template have the same globals.
    SetVector<Function *> functions;
    for (User *user : iteration.users())
      functions.insert(cast<Instruction>(user)->getFunction());
    for (Function *function : functions)
      keepPerThread(*function, iteration, *value);
  }
}

} // namespace

extern const Mend conditionalLastValues = {.finish = replaceGlobals};

/// Clang does not notice assignments to a complex variable.
void refuseUntrackedAssignments(const Directive &directive) {
  clang::DiagnosticsEngine &diagnostics = directive.sema.SemaRef.Diags;
  for (const auto *clause : directive.clauses<clang::OMPLastprivateClause>())
    for (const clang::Expr *item : clause->varlist())
      if (clause->getKind() == clang::OMPC_LASTPRIVATE_conditional &&
          item->getType()->isAnyComplexType() && conditionalLastValues.isOn())
        reportError(diagnostics, item->getExprLoc(),
                    "a complex variable in 'lastprivate(conditional:)' is not "
                    "supported; use one variable for each part");
}

} // namespace opencuda::mend
