// The passes that turn the user's files into the host program of kernels.cl, and what they share.
#pragma once

#include "tools/migrate/opencl/kernels/Kernels.h"
#include "tools/migrate/rewrite/Rewriter.h"

namespace opencuda::migrate::opencl {

struct Host {
  Host(const CudaProgram &program, const Kernels &kernels);

  /// Whether an earlier pass took this text out, so that it needs no translation.
  bool isGone(Span span) const;
  /// For text that is not kept as a part of `pattern`.
  void replace(Span span, const llvm::Twine &pattern);
  void remove(Span span);
  /// With those of the comments around it that kernels.cl has.
  void moveToKernels(Span declaration);
  /// With the comments above it that kernels.cl has.
  Span withMovedComments(Span declaration) const;
  /// Whether the text that is left has this word outside `except`.
  bool mentions(llvm::StringRef word, Span except) const;

  llvm::StringRef text(Span span) const { return program.text(span); }
  llvm::StringRef fileText(Span span) const { return program.files[span.file].text; }
  /// Its whole lines, and those that backslashes join to them, without the last line's end.
  Span linesOf(Span span) const;
  /// The text between the brackets that open at `open`, split at its own commas.
  std::vector<Span> listAt(FileId file, unsigned open) const;

  const CudaProgram &program;
  const Kernels &kernels;
  Rewriter rewriter;
  /// Some kernel is launched through a pointer, so all keep their types.
  bool keepsKernelTypes = false;
  /// Those that the program needs beside ocl.h.
  std::set<llvm::StringRef> headers;
  /// The number of each lambda that kernels take, by its closure.
  std::map<const device::Record *, unsigned> closures;
  /// About code that is gone, so they leave no comment.
  std::vector<Note> reportOnly;

private:
  std::vector<Span> gone_;
};

/// As a string literal in a pattern.
std::string quoted(llvm::StringRef text);
bool isWordLetter(char letter);

struct InstanceTests {
  /// One for each instance.
  std::vector<std::string> conditions;
  /// They ask an ocl::Instance.
  bool needsInstance = false;
};

/// For the body of a kernel's definition, in which an ocl::Instance would be called `instance`.
/// Unset if nothing tells two of them apart.
std::optional<InstanceTests> testsOfInstances(const Host &host,
                                              const Function::Declaration &definition,
                                              llvm::ArrayRef<const Kernel *> instances,
                                              llvm::StringRef instance);

/// Of #if __CUDA_ARCH__ and its kin.
void removeDeviceBranches(Host &host);
void removeDeviceFunctions(Host &host);
/// Each becomes a function that enqueues it.
void rewriteKernels(Host &host);
void rewriteLaunches(Host &host);
void rewriteVariables(Host &host);
/// An expression for a kernel's argument that is this variable's address.
std::string variableArgument(Host &host, const device::Variable &variable);
/// Macros and using-declarations that only device code needed.
void removeDeviceLeftovers(Host &host);
/// Functions that nothing calls must not stop the build with what they cannot do.
void disableUnreachable(Host &host);
void rewriteUses(Host &host);
void rewriteIncludes(Host &host);

} // namespace opencuda::migrate::opencl
