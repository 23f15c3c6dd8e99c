#include "driver/mend/openmp/hooks/HostCalls.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace opencuda::mend {

using namespace llvm;

HostCalls::HostCalls(Instruction &place) : builder(&place), openmp_(*place.getModule()) {
  openmp_.initialize();
  uint32_t length = 0;
  Constant *text = openmp_.getOrCreateDefaultSrcLocStr(length);
  location_ = openmp_.getOrCreateIdent(text, length);
  thread_ = call(omp::OMPRTL___kmpc_global_thread_num, location_);
}

Value *HostCalls::call(omp::RuntimeFunction routine, ArrayRef<Value *> arguments) {
  return builder.CreateCall(openmp_.getOrCreateRuntimeFunction(openmp_.M, routine), arguments);
}

void HostCalls::callForThread(omp::RuntimeFunction routine, ArrayRef<Value *> further) {
  SmallVector<Value *> arguments = {location_, thread_};
  append_range(arguments, further);
  call(routine, arguments);
}

void HostCalls::serializeIf(Value *condition, Instruction &first, Instruction &last) {
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, &first, /*Unreachable=*/false));
  callForThread(omp::OMPRTL___kmpc_serialized_parallel);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, last.getNextNode(), /*Unreachable=*/false));
  callForThread(omp::OMPRTL___kmpc_end_serialized_parallel);
}

} // namespace opencuda::mend
