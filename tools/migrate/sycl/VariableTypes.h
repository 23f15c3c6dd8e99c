// Spelling a variable's type away from its declaration.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

namespace opencuda::migrate::sycl {

/// A declarator has this where the name goes: "float @[TILE]".
inline constexpr char namePlace = '@';

/// As it is written, with SYCL's names for CUDA's types, and with an open extent filled in.
std::string declaratorOf(const CudaProgram &program, const Variable &variable);

/// For the parameters of `function`, or before the body of a kernel. Unset if no one spelling
/// serves all its instances.
std::optional<std::string> declaratorIn(const CudaProgram &program, const Variable &variable,
                                        FunctionId function);

/// The statements of its own function that declare the constants and types in its declarator.
std::vector<Span> prerequisitesOf(const CudaProgram &program, const Variable &variable);

/// "float[TILE]", and "float (&name)[TILE]".
std::string typeFrom(llvm::StringRef declarator);
std::string referenceFrom(llvm::StringRef declarator, llvm::StringRef name);

} // namespace opencuda::migrate::sycl
