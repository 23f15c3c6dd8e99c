// How the driver words what went wrong, and the status that it exits with.
#pragma once

#include <llvm/Support/Error.h>

namespace opencuda {

inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

/// A mistake on the command line: exit status 2.
llvm::Error usageError(const llvm::Twine &message);

/// A failure whose message some other tool has printed.
llvm::Error alreadyReported();

/// Prints "opencuda: error: …" and returns the exit status; 0 for success.
int report(llvm::Error error);

void warn(const llvm::Twine &message);

} // namespace opencuda
