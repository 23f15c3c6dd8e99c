// What the files that add to host modules share.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace opencuda::embed {

/// The first priority that is not the implementation's: before the program's own constructors.
inline constexpr int registrationPriority = 101;

inline llvm::GlobalVariable *addConstant(llvm::Module &module, llvm::Constant *value,
                                         const llvm::Twine &name) {
  return new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, value, name);
}

/// A pointer that starts as null.
inline llvm::GlobalVariable *addPointer(llvm::Module &module, const llvm::Twine &name) {
  auto *type = llvm::PointerType::getUnqual(module.getContext());
  return new llvm::GlobalVariable(module, type, /*isConstant=*/false,
                                  llvm::GlobalValue::PrivateLinkage,
                                  llvm::ConstantPointerNull::get(type), name);
}

/// Declares `name` from its arguments, and calls it.
inline llvm::CallInst *call(llvm::IRBuilder<> &builder, llvm::Type *result, llvm::StringRef name,
                            llvm::ArrayRef<llvm::Value *> arguments) {
  const auto types =
      llvm::to_vector(llvm::map_range(arguments, std::mem_fn(&llvm::Value::getType)));
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
}

/// Adds a local function that returns nothing, and leaves `builder` before its return.
inline llvm::Function *startFunction(llvm::Module &module, llvm::IRBuilder<> &builder,
                                     const llvm::Twine &name,
                                     llvm::ArrayRef<llvm::Type *> parameters = {}) {
  auto *function =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), parameters, false),
                             llvm::GlobalValue::InternalLinkage, name, module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  builder.SetInsertPoint(builder.CreateRetVoid());
  return function;
}

} // namespace opencuda::embed
