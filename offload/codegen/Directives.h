// The directives of a PTX function that LLVM cannot write. They travel as attributes of the
// function, and are added to the finished text.
#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace opencuda::codegen {

enum class Directive : uint8_t { LocalRegisters, PreservedData, PreservedControl };

void addDirective(llvm::Function &function, Directive directive, uint64_t value);

/// `ptx` is the text of `module`.
std::string withDirectives(std::string ptx, const llvm::Module &module);

} // namespace opencuda::codegen
