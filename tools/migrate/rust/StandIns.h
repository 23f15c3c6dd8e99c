// What remains of kernels and device lambdas on the host. A kernel keeps its signature, so that C++
// still chooses among overloads, deduces template arguments and converts the arguments.
#pragma once

#include "tools/migrate/rewrite/Rewriter.h"
#include "tools/migrate/rust/Names.h"

namespace opencuda::migrate::rust {

/// For a kernel or a variable that has several forms in Rust and one stand-in.
void refuse(Rewriter &rewriter, Span place, Span declaration, llvm::StringRef name);

/// Replaces their bodies, and adds those to `gone`. Gives the text of rust_instances.def, if any.
std::string addStandIns(const CudaProgram &program, const Names &names, std::vector<Span> &gone,
                        Rewriter &rewriter);

} // namespace opencuda::migrate::rust
