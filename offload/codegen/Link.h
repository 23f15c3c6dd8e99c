// Joins translation units and libraries into one module that exports only what the host can name.
#pragma once

#include "offload/codegen/Codegen.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace opencuda::codegen {

using ModuleOrError = llvm::Expected<std::unique_ptr<llvm::Module>>;

ModuleOrError linkInputs(const std::vector<std::string> &paths, llvm::LLVMContext &context);

/// Reads a library's table of symbols; a body is read only once it is linked.
ModuleOrError openLibrary(const std::string &path, llvm::LLVMContext &context);

/// Takes from `library` what `module` declares and does not define.
llvm::Error linkNeeded(llvm::Module &module, std::unique_ptr<llvm::Module> library);

/// Gives internal linkage to all but kernels and the variables that the host can name.
void internalize(llvm::Module &module, image::Model model);

} // namespace opencuda::codegen
