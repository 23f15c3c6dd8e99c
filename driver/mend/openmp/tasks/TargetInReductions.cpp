// Clang: has a target region add to the original of an `in_reduction` item, but does not map a
//   section of a pointer, or copy an item that is present. It crashes on a variable length.
// Right: each item is mapped `always, tofrom`. That clause takes the reduction's place. Since such
//   regions all work on the original, they are not deferred, and take turns.
// Test: tests/programs/openmp/host_in_reduction.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/HostCalls.h"
#include "driver/mend/openmp/hooks/Launches.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend targetInReductions = {};

namespace {

/// The directives that have, or had, the clause.
thread_local llvm::DenseSet<const OMPExecutableDirective *> reducers;

void addItem(MapItems &map, Expr *item) {
  auto *variable = const_cast<ValueDecl *>(variableOf(item));
  map.items.push_back(item);
  map.variables.push_back(variable);
  map.mappers.push_back(nullptr);
  auto &components = map.lists.emplace_back();
  for (item = item->IgnoreParenImpCasts(); isa<ArraySectionExpr, ArraySubscriptExpr>(item);
       item = cast<Expr>(*item->child_begin())->IgnoreParenImpCasts())
    components.emplace_back(item, nullptr, false);
  components.emplace_back(item, variable, false);
}

void makeCritical(llvm::CallInst &call) {
  // A region that is generated twice comes here again with its first calls.
  constexpr const char *mark = "opencuda.critical";
  if (call.hasMetadata(mark))
    return;
  call.setMetadata(mark, llvm::MDNode::get(call.getContext(), {}));
  HostCalls calls(call);
  // libomp's kmp_critical_name, of which the program has one.
  llvm::Type *type = llvm::ArrayType::get(calls.builder.getInt64Ty(), 4);
  llvm::GlobalVariable *lock = call.getModule()->getOrInsertGlobal("__opencuda_omp_reducing", type);
  lock->setInitializer(llvm::Constant::getNullValue(type));
  lock->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  calls.callForThread(llvm::omp::OMPRTL___kmpc_critical, lock);
  calls.builder.SetInsertPoint(call.getParent(), std::next(call.getIterator()));
  calls.callForThread(llvm::omp::OMPRTL___kmpc_end_critical, lock);
}

} // namespace

/// The region's dependences have been met by the time of these calls.
void excludeOtherReducers(const OMPExecutableDirective &target, llvm::Function *region,
                          llvm::Value *id) {
  if (!reducers.contains(&target))
    return;
  for (llvm::Value *started : {static_cast<llvm::Value *>(region), id})
    if (started)
      for (llvm::User *user : started->users())
        if (auto *call = dyn_cast<llvm::CallInst>(user))
          makeCritical(*call);
}

void mapInReductions(const OMPExecutableDirective &directive) {
  if (!directive.hasClausesOfKind<OMPInReductionClause>() || !targetInReductions.isOn())
    return;
  reducers.insert(&directive);
  setClauses(directive.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext(), directive,
             llvm::filter_to_vector(directive.clauses(), [](OMPClause *clause) {
               return !isa<OMPNowaitClause>(clause);
             }));
  for (OMPClause *const &clause : directive.clauses()) {
    auto *reduction = dyn_cast<OMPInReductionClause>(clause);
    // The clause declares the stand-ins of data members, so it must then stay.
    if (!reduction || reduction->getPreInitStmt())
      continue;
    MapItems map;
    for (Expr *item : reduction->varlist())
      addItem(map, item);
    const_cast<OMPClause *&>(clause) = makeMapClause(map.variables.front()->getASTContext(), map,
                                                     OMPC_MAP_tofrom, OMPC_MAP_MODIFIER_always);
  }
}

} // namespace opencuda::mend
