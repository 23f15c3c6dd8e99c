// The per-thread machine, with line tables and the indices for a debugger where one is expected.
#pragma once

#include "runtime/vgpu/jit/thread/ThreadMachine.h"

namespace opencuda::vgpu::check {

class LineMachine : public jit::ThreadMachine {
public:
  using ThreadMachine::ThreadMachine;

protected:
  void enter() override;
  void emit(const ptx::Instruction &instruction) override;

private:
  llvm::DIFile *fileOf(unsigned index);

  /// Null in a function without line information.
  llvm::DISubprogram *subprogram_ = nullptr;
};

} // namespace opencuda::vgpu::check
