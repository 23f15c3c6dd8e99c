// Prints statements, with their comments and notes. Layout.h indents them.
#pragma once

#include "tools/migrate/opencl/kernels/Expressions.h"

namespace opencuda::migrate::opencl {

class StatementPrinter {
public:
  /// The kernel's local variables get at least `localAlignment`.
  StatementPrinter(FunctionScope &scope, uint64_t localAlignment)
      : scope_(scope), expressions_(scope), localAlignment_(localAlignment) {}

  std::string print(llvm::ArrayRef<device::Statement> statements);
  /// Without the semicolon.
  std::string declare(const device::Variable &variable, const device::Expression *value);

private:
  std::string print(const device::Statement &statement);
  std::string codeOf(const device::Statement &statement);
  std::string simple(const device::Statement &statement);
  uint64_t alignmentAssumedOf(const device::Variable &variable) const;
  std::string branch(const device::Statement &statement);
  std::string forLoop(const device::Statement &statement);
  std::string cases(llvm::ArrayRef<device::Statement> statements);
  std::optional<std::string> loopStart(llvm::ArrayRef<device::Statement> start);
  std::string bodyOf(llvm::ArrayRef<device::Statement> body, bool needsBraces);
  bool needsBraces(llvm::ArrayRef<device::Statement> body, bool isBeforeElse) const;
  /// Takes over what inference has noted in its own expressions.
  void check(const device::Statement &statement);
  /// Moves the comments on the notes so far to above the statement that is being printed.
  void remark(const device::Statement &statement);

  FunctionScope &scope_;
  ExpressionPrinter expressions_;
  uint64_t localAlignment_;
  std::string remarks_;
};

/// Of a cast to a pointer that needs more alignment than what it casts; else 0. CUDA programs get
/// away with that, since their arrays happen to be aligned or are kept in registers.
uint64_t alignmentAssumedBy(const device::Expression &expression);

} // namespace opencuda::migrate::opencl
