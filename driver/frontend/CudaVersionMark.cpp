#include "driver/frontend/CudaVersionMark.h"

#include "offload/abi/ChangedNames.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda {

using namespace clang;

void markCudaVersion(llvm::Module &host, Preprocessor &preprocessor) {
  const auto changed = [](const llvm::Function &function) {
    return function.isDeclaration() && cudart::changedInCuda13(function.getName());
  };
  if (none_of(host, changed) || host.getNamedValue(cudart::cuda13Mark))
    return;
  const MacroInfo *macro =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("CUDART_VERSION"));
  unsigned version = 0;
  if (!macro || macro->tokens_empty() ||
      !llvm::to_integer(preprocessor.getSpelling(macro->tokens().front()), version))
    return;
  if (version < 13000)
    return host.appendModuleInlineAsm(".globl " + std::string(cudart::cuda12Mark));
  llvm::Type *byte = llvm::Type::getInt8Ty(host.getContext());
  auto *mark =
      new llvm::GlobalVariable(host, byte, /*isConstant=*/false, llvm::GlobalValue::WeakAnyLinkage,
                               llvm::Constant::getNullValue(byte), cudart::cuda13Mark);
  mark->setVisibility(llvm::GlobalValue::HiddenVisibility);
  llvm::appendToCompilerUsed(host, mark);
}

} // namespace opencuda
