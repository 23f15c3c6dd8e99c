// The rewriter, with what the steps of a translation to HIP tell each other.
#pragma once

#include "tools/migrate/hip/Names.h"
#include "tools/migrate/rewrite/Rewriter.h"

namespace opencuda::migrate::hip {

class Editor {
public:
  explicit Editor(const CudaProgram &input) : program(input), rewriter(input) {}

  /// As the rewriter's, and the file will include the support headers that the pattern calls for.
  void replace(Span span, const llvm::Twine &pattern, llvm::ArrayRef<Span> parts = {});
  /// Takes an argument other than the first out of its list.
  void dropArgument(const Call &call, size_t index);

  /// Says nothing of code that no build sees or runs.
  void warn(const Use &use, const llvm::Twine &caveat);
  /// A TODO, or a warning in a function that is never called.
  void giveUp(const Use &use, const llvm::Twine &message);

  const CudaProgram &program;
  Rewriter rewriter;
  std::map<FileId, std::set<llvm::StringRef>> supportHeaders;
};

/// Without those that CUDA's declaration supplies.
llvm::ArrayRef<Argument> writtenArguments(const Call &call);

/// Whether it is a shuffle, a vote or the like, or warpSize.
bool isWarpLevel(const Use &use);

/// Gives a call the arguments that HIP takes. False if its name is left to the tables.
bool translateCall(Editor &editor, const Use &use);

/// After all else, since it adds the support headers.
void translateIncludes(Editor &editor);

void warnOfLaneCounts(Editor &editor);

} // namespace opencuda::migrate::hip
