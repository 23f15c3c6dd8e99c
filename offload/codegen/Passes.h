// Runs our own passes over device code, so that each can be printed, verified, timed and blamed.
#pragma once

#include "offload/codegen/Codegen.h"

#include <llvm/ADT/STLExtras.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// One of passNames, checked while compiling.
struct PassName {
  consteval PassName(const char *name)
      : index(std::ranges::find(passNames, std::string_view(name)) - passNames),
        text(passNames[index]) {}

  size_t index;
  llvm::StringRef text;
};

class PassRunner {
public:
  PassRunner(llvm::Module &module, const Tracing &tracing) : module_(module), tracing_(tracing) {}

  void run(PassName name, llvm::function_ref<void()> pass) const;
  void run(PassName name, void (*pass)(llvm::Module &)) const;
  llvm::Error tryRun(PassName name, llvm::function_ref<llvm::Error()> pass) const;

private:
  llvm::Module &module_;
  const Tracing &tracing_;
};

/// Stops the process as a crash does, if the IR is not valid.
void verify(const llvm::Module &module);

/// Has the report of a crash name this function, until another is named or the pass ends.
void workOn(const llvm::Function &function);

/// A range of functions that does so for each in turn.
template <typename Range> auto tracked(Range &functions) {
  return llvm::map_range(functions, [](llvm::Function &function) -> llvm::Function & {
    workOn(function);
    return function;
  });
}

} // namespace opencuda::codegen
