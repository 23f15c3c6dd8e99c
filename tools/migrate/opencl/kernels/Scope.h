// What the printers of one file, and of one function in it, share.
#pragma once

#include "tools/migrate/opencl/kernels/Declarations.h"
#include "tools/migrate/opencl/kernels/Inference.h"
#include "tools/migrate/opencl/warps/Intrinsics.h"

#include <set>

namespace opencuda::migrate::opencl {

struct FileScope {
  const CudaProgram &program;
  const Storage &storage;
  const Inference &inference;
  FileNames names;
  Declarations declarations{program.device, names};
  Intrinsics intrinsics;
  std::map<Instance, std::string> functions;
  std::map<const device::Variable *, std::string> tables;
};

/// The names of a function's variables, and what there is to say about its code.
class FunctionScope {
public:
  /// Without a function, it is the scope of a table's initialiser.
  FunctionScope(FileScope &file, Instance instance);

  FileScope &file;
  const Instance instance;
  const Needs needs;

  const std::string &nameOf(const device::Variable &variable) const;
  /// One that hides nothing, and that nothing hides.
  std::string newName(llvm::StringRef wanted);
  /// Whether its name is that of a pointer to it, or to its first element.
  bool isHandedIn(const device::Variable &variable) const;
  /// Whether its Declare is printed where it stands.
  bool staysInPlace(const device::Variable &variable) const;

  /// Of a variable or an expression.
  template <class Node> Spaces spacesOf(const Node &node) const {
    return file.inference.spacesOf(instance, node);
  }
  std::optional<IntrinsicSpelling> spell(const device::Expression &intrinsic);

  void add(Note note);
  /// Comments for the notes since the last call. Those without a place get this one.
  std::string takeComments(Span place);
  const std::vector<Note> &notes() const { return notes_; }

private:
  void nameVariables();

  std::map<const device::Variable *, std::string> names_;
  std::set<const device::Variable *> outermost_;
  llvm::StringSet<> taken_;
  std::vector<Note> notes_;
  size_t commented_ = 0;
};

} // namespace opencuda::migrate::opencl
