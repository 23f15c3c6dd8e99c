// LLVM's optimiser and NVPTX back end, set up for one architecture.
#pragma once

#include "offload/codegen/Codegen.h"

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace opencuda::codegen {

class Backend {
public:
  explicit Backend(const Options &options);
  ~Backend();

  /// Makes every function one for this architecture, whichever the front end was given.
  void retarget(llvm::Module &module) const;
  /// From now on a product and a sum are fused only if both are marked `contract`. All others get
  /// an explicit rounding, which stops ptxas from fusing them.
  void fuseOnlyWhereMarked();
  /// -opt-bisect-limit skips only the passes that are optional.
  enum class Need { Required, Optional };
  /// Runs a pipeline written as for `opt -passes=`.
  void runPasses(llvm::Module &module, llvm::StringRef pipeline, Need need = Need::Required) const;
  void optimize(llvm::Module &module) const;
  std::string emitPtx(llvm::Module &module) const;

private:
  image::Model model_;
  unsigned optimization_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace opencuda::codegen
