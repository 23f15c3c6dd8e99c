// Applies our corrections of Clang's behaviour, which Mends.def lists, to one run of the front end.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
}

namespace opencuda::mend {

using Consumer = std::unique_ptr<clang::ASTConsumer>;

/// A run of the front end that generates code.
struct Pass {
  clang::CompilerInstance &compiler;
  /// Tells this source from the others of its program.
  uint32_t sourceId;
};

/// Call it once the compiler has its file manager.
void prepare(const Pass &pass);

/// What any parse must give Clang as its consumer, in place of `consumer`. Null if that is.
Consumer watch(clang::CompilerInstance &compiler, Consumer consumer);

/// Null if `generator` is, which is how Clang says that it could not be made.
Consumer wrapGenerator(const Pass &pass, Consumer generator);

void finish(llvm::Module &module);

/// `first` sees each declaration before `second` does. Null if `second` is.
Consumer inSequence(Consumer first, Consumer second);

/// The value of OPENCUDA_SKIP_MENDS.
llvm::StringRef skipList();

/// Every name in that list is a mend's.
llvm::Error checkSkipList();

} // namespace opencuda::mend
