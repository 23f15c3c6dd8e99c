// Which declarations are CUDA's, and what the model calls them.
#pragma once

#include "tools/migrate/analysis/Places.h"

namespace clang {
class DeclContext;
class DeclRefExpr;
class MemberExpr;
class NamedDecl;
class QualType;
class Sema;
} // namespace clang

namespace opencuda::migrate {

struct CudaName {
  Use::Kind kind = Use::Kind::Function;
  std::string name;
  /// C has it too, so it counts in device code only.
  bool needsDevice = false;
};

/// Whether it is threadIdx, blockIdx, blockDim or gridDim.
bool isIndexVariable(const clang::NamedDecl &declaration);

/// The `threadIdx` of `threadIdx.x`; null for any other member.
const clang::DeclRefExpr *indexVariableOf(const clang::MemberExpr &access);

class Names {
public:
  Names(clang::Sema &sema, Places &places) : sema_(sema), places_(places) {}

  Origin origin(const clang::NamedDecl &declaration);
  /// Nothing, if a mention of it is no Use.
  std::optional<CudaName> classify(const clang::NamedDecl &declaration);
  /// Of a set of overloads. Nothing, if the user has declared one.
  std::optional<CudaName> classify(llvm::ArrayRef<const clang::NamedDecl *> declarations);
  /// What a name means in a namespace or, with none, outside all.
  std::vector<const clang::NamedDecl *> lookUp(llvm::StringRef name,
                                               const clang::NamedDecl *scope = nullptr);
  /// Empty if C++ has no way to write it.
  std::string spell(clang::QualType type) const;

private:
  std::vector<const clang::NamedDecl *> declaredIn(const clang::DeclContext &scope,
                                                   llvm::StringRef name);
  bool isInCLibrary(const clang::NamedDecl &function);

  clang::Sema &sema_;
  Places &places_;
};

/// Without inline namespaces and template arguments.
std::string qualifiedName(const clang::NamedDecl &declaration);

} // namespace opencuda::migrate
