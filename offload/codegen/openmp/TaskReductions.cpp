#include "offload/codegen/openmp/TaskReductions.h"

#include "offload/codegen/openmp/RegionGraph.h"

#include <llvm/IR/Dominators.h>

#include <map>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// The words of one record.
enum Field : unsigned { Target, Original, Size, Initialize, Destroy, Combine, Flags, FieldCount };

using StoresByWord = std::map<uint64_t, StoreInst *>;

void findStores(Value &address, uint64_t offset, const DataLayout &layout, StoresByWord &stores) {
  for (User *user : address.users()) {
    if (auto *store = dyn_cast<StoreInst>(user)) {
      stores[offset / layout.getPointerSize()] = store;
    } else if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
      findStores(*user, offset + user->getPointerOffsetFrom(&address, layout).value_or(0), layout,
                 stores);
    }
  }
}

/// The combiner of an array starts by comparing the first element's address with this one.
GetElementPtrInst *arrayEndIn(Function &combine) {
  const auto *branch = dyn_cast<BranchInst>(combine.getEntryBlock().getTerminator());
  const auto *isEmpty =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  return isEmpty ? dyn_cast<GetElementPtrInst>(isEmpty->getOperand(1)) : nullptr;
}

void measureArray(TaskReductionItem &item, GetElementPtrInst &end) {
  IRBuilder<> builder(item.sizeField);
  Value *elementBytes =
      builder.getInt64(end.getDataLayout().getTypeAllocSize(end.getSourceElementType()));
  if (auto *length = dyn_cast<ConstantInt>(end.getOperand(1)))
    item.bytes = builder.CreateMul(length, elementBytes);
  else
    item.length = builder.CreateExactUDiv(item.bytes, elementBytes);
}

std::vector<CallInst *> findEnds(CallInst &start) {
  std::vector<CallInst *> ends;
  SmallPtrSet<BasicBlock *, 16> seen;
  SmallVector<std::pair<Instruction *, unsigned>> pending = {{start.getNextNode(), 1}};
  while (!pending.empty()) {
    auto [next, openGroups] = pending.pop_back_val();
    StringRef name = calleeName(*next);
    openGroups += name == "__kmpc_taskgroup" || name == "__kmpc_taskred_modifier_init";
    openGroups -= name == "__kmpc_end_taskgroup" || name == "__kmpc_task_reduction_modifier_fini";
    if (openGroups == 0)
      ends.push_back(cast<CallInst>(next));
    else if (!next->isTerminator())
      pending.emplace_back(next->getNextNode(), openGroups);
    else
      for (BasicBlock *block : successors(next))
        if (seen.insert(block).second)
          pending.emplace_back(&block->front(), openGroups);
  }
  DominatorTree dominators(*start.getFunction());
  if (!all_of(ends, [&](CallInst *end) { return dominators.dominates(&start, end); }))
    ends.clear();
  return ends;
}

} // namespace

TaskReduction describeTaskReduction(CallInst &start) {
  StoresByWord stores;
  findStores(*start.getArgOperand(start.arg_size() - 1)->stripPointerCasts(), 0,
             start.getDataLayout(), stores);
  TaskReduction reduction{.ends = findEnds(start)};
  for (uint64_t record = 0; stores.contains(record); record += FieldCount) {
    auto field = [&](Field which) { return stores.at(record + which)->getValueOperand(); };
    TaskReductionItem item{.target = field(Target),
                           .original = field(Original),
                           .sizeField = stores.at(record + Size),
                           .bytes = field(Size),
                           .initialize = cast<Function>(field(Initialize)),
                           .destroy = dyn_cast<Function>(field(Destroy)),
                           .combine = cast<Function>(field(Combine))};
    if (GetElementPtrInst *end = arrayEndIn(*item.combine))
      measureArray(item, *end);
    reduction.items.push_back(item);
  }
  return reduction;
}

bool isLengthNote(const Value &value) {
  return isa<GlobalVariable>(value) && value.getName().contains("reduction_size");
}

} // namespace opencuda::codegen::openmp
