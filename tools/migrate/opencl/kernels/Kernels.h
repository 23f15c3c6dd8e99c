// A program's device code as one file of OpenCL C, and how the host calls its kernels.
#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::opencl {

/// What a CUDA kernel has without being given it, and an OpenCL kernel takes as a parameter.
struct HiddenParameter {
  enum class Kind {
    /// An SVM pointer to the storage of `variable`, which the host allocates and initialises.
    Variable,
    /// Local memory of the size that the launch asks for, and at least one byte.
    DynamicShared,

    /// An SVM pointer to 1024 zeroed bytes: an int that a failed assert sets, then its message.
    AssertFlag,
  };

  Kind kind = Kind::Variable;
  const device::Variable *variable = nullptr;
};

/// Its own parameters come first, as in CUDA: a pointer is an SVM pointer, and any other is the
/// bytes of the C++ value, be it a bool, an empty functor or a struct that holds pointers.
struct Kernel {
  const device::Function *function = nullptr;
  /// For clCreateKernel.
  std::string name;
  /// In order, after its own.
  std::vector<HiddenParameter> hidden;
  /// If set, the file does not define the kernel, and a launch must stop with this message.
  std::string whyMissing;
};

struct Kernels {
  /// Of kernels.cl, in OpenCL C 1.2.
  std::string text;
  /// What it includes, from beside it.
  std::vector<OutputFile> headers;
  std::vector<Kernel> kernels;
  /// Those that some kernel takes. A table that the host never names stands in the text instead.
  std::vector<const device::Variable *> variables;
  /// Their comments are already in the text.
  std::vector<Note> notes;
};

Kernels printKernels(const CudaProgram &program);

} // namespace opencuda::migrate::opencl
