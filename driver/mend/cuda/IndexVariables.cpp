// Clang: has no variable that stands for special registers. Its own threadIdx is an empty object
//   with properties, which cannot be copied, bound to a uint3 or passed to a template.
// Right: threadIdx and blockIdx are uint3, and blockDim and gridDim are dim3. Our headers declare
//   them so, and here their uses become reads of the registers.
// Test: tests/programs/cuda/builtins.cu
#include "driver/mend/Mend.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace opencuda::mend {
namespace {

using namespace llvm;
using namespace Intrinsic;

struct IndexVariable {
  StringLiteral name;
  std::array<ID, 3> axes;
};

constexpr IndexVariable variables[] = {
    {"threadIdx", {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z}},
    {"blockIdx",
     {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z}},
    {"blockDim", {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z}},
    {"gridDim",
     {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z}},
};

/// `address` is a constant that points into the variable.
void replaceLoads(Constant &address, const IndexVariable &variable, const DataLayout &layout) {
  int64_t offset = 0;
  GetPointerBaseWithConstantOffset(&address, offset, layout);
  const bool isAxis = offset == 0 || offset == 4 || offset == 8;
  for (User *user : make_early_inc_range(address.users()))
    if (auto *derived = dyn_cast<ConstantExpr>(user); derived && user->getType()->isPointerTy()) {
      replaceLoads(*derived, variable, layout);
    } else if (auto *load = dyn_cast<LoadInst>(user);
               load && isAxis && load->getType()->isIntegerTy(32)) {
      load->replaceAllUsesWith(IRBuilder<>(load).CreateIntrinsic(variable.axes[offset / 4], {}));
      load->eraseFromParent();
    }
}

Value *copyInto(Function &function, const IndexVariable &variable) {
  IRBuilder<> builder(&*function.getEntryBlock().begin());
  Type *word = builder.getInt32Ty();
  Value *copy = builder.CreateAlloca(ArrayType::get(word, 3), nullptr, variable.name);
  for (auto [index, axis] : enumerate(variable.axes))
    builder.CreateStore(builder.CreateIntrinsic(axis, {}),
                        builder.CreateConstGEP1_32(word, copy, index));
  return copy;
}

/// A function that needs the variable's address gets that of a temporary, as with nvcc.
void replaceAddresses(GlobalVariable &global, const IndexVariable &variable) {
  convertUsersOfConstantsToInstructions(&global);
  DenseMap<Function *, Value *> copies;
  for (User *user : make_early_inc_range(global.users()))
    if (auto *generic = dyn_cast<AddrSpaceCastInst>(user)) {
      Value *&copy = copies[generic->getFunction()];
      if (!copy)
        copy = copyInto(*generic->getFunction(), variable);
      generic->replaceAllUsesWith(copy);
      generic->eraseFromParent();
    }
}

void readRegisters(Module &module) {
  if (!module.getTargetTriple().isNVPTX())
    return;
  for (const IndexVariable &variable : variables) {
    GlobalVariable *global = module.getGlobalVariable(variable.name);
    if (!global || !global->isDeclaration())
      continue;
    replaceLoads(*global, variable, module.getDataLayout());
    replaceAddresses(*global, variable);
    global->removeDeadConstantUsers();
    if (global->use_empty())
      global->eraseFromParent();
  }
}

} // namespace

extern const Mend indexVariables = {.finish = readRegisters};

} // namespace opencuda::mend
