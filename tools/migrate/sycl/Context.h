// What the passes of the SYCL back end share.
#pragma once

#include "tools/migrate/rewrite/Rewriter.h"
#include "tools/migrate/sycl/Plan.h"
#include "tools/migrate/sycl/Text.h"

namespace opencuda::migrate::sycl {

class Divergence;

struct Context {
  explicit Context(const CudaProgram &program)
      : program(program), plan(makePlan(program)), rewriter(program) {}

  /// A TODO, unless nothing calls the function there: then that is switched off.
  void refuse(Span place, const llvm::Twine &subject, const llvm::Twine &message);
  /// Of a name that no table has.
  void refuse(const Use &use);
  void addCaveat(const Use &use, const Mapping &row);
  /// Where what is left would compile.
  void refuseAndBreak(Span place, const llvm::Twine &subject, const llvm::Twine &message);
  void useExtension(Span place, const llvm::Twine &subject, const llvm::Twine &reason);
  bool isReachable(Span place) const;

  const CudaProgram &program;
  const Plan plan;
  Rewriter rewriter;
  /// The support headers of each file, beside the main one.
  std::map<FileId, std::set<StringRef>> headers;
  /// Statements that must come first in a function's body.
  std::map<FunctionId, std::vector<std::string>> prologues;
  std::set<FunctionId> switchedOff;
};

/// What a kernel's variables add to its command group.
struct KernelMemory {
  std::vector<std::string> beforeSubmit, accessors, accessorNames, captures;
};

// The passes, in their order.
void translateUses(Context &context);
void translateIndices(Context &context);
void maskShiftCounts(Context &context);
void checkControlFlow(Context &context);
void translateVariables(Context &context);
void translateFunctions(Context &context);
void translateKernels(Context &context);

KernelMemory provideMemory(Context &context, FunctionId kernel);

/// Rewrites a call by the rows of its name, and says whether there were any.
bool translateCall(Context &context, const Use &use);
bool translateMath(Context &context, const Use &use);
bool translateGroups(Context &context, const Use &use);

/// By the rows of `key`, which may be only a new name. A method's object is its first argument.
void applyRows(Context &context, const Use &use, llvm::ArrayRef<Mapping> table, StringRef key);

/// Whether its arguments stand within it, one by one.
bool hasPlainCall(const Use &use);

/// Keeps a kernel's work-items that return early going until its last barrier, if it can.
bool deferReturns(Context &context, const device::Function &kernel, const Divergence &divergence);

/// Makes `items` the first of the list whose parentheses end `span`.
void prependToList(Context &context, Span span, StringRef items);

} // namespace opencuda::migrate::sycl
