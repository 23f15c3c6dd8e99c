// The user's functions and device variables, entered in the program as they are written.
#pragma once

#include "tools/migrate/analysis/Pass.h"

namespace clang {
class DeclaratorDecl;
class LambdaExpr;
} // namespace clang

namespace opencuda::migrate {

/// An instantiation is its template. Each gives nothing for what is not the user's.
class Declarations {
public:
  explicit Declarations(const Pass &pass) : pass_(pass) {}

  std::optional<FunctionId> functionOf(const clang::FunctionDecl &function);
  std::optional<FunctionId> functionOf(const clang::LambdaExpr &lambda);
  /// Nothing for a variable of the host, or of one thread.
  std::optional<VariableId> variableOf(const clang::VarDecl &variable);

private:
  FunctionId enter(const clang::FunctionDecl &written);
  VariableId enter(const clang::VarDecl &written, device::Space space);
  std::string keyOf(const clang::NamedDecl &declaration);
  Function::Side sideOf(const clang::FunctionDecl &function);
  std::optional<FunctionId> functionAround(const clang::Decl &declaration);
  void declare(FunctionId id, const clang::FunctionDecl &function, clang::SourceRange range);
  Variable::Declaration describe(const clang::VarDecl &variable);
  std::string elementTypeOf(const clang::VarDecl &variable);
  clang::SourceRange fullRange(const clang::DeclaratorDecl &declaration);
  Span part(clang::SourceRange range, const Reading &whole);

  const Pass &pass_;
  /// By the location of the name, which a template shares with its instantiations.
  llvm::DenseMap<clang::SourceLocation, unsigned> functions_, variables_;
};

} // namespace opencuda::migrate
