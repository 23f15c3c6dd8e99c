// From a name in the syntax tree to a Use.
#pragma once

#include "tools/migrate/analysis/Pass.h"

#include <clang/AST/TypeLoc.h>

namespace opencuda::migrate {

struct Mention {
  /// Unset if the name is not CUDA's.
  std::optional<CudaName> meaning;
  /// Invalid if there is no name.
  clang::SourceLocation name;
  clang::NestedNameSpecifierLoc qualifier;
  /// It depends on a template's parameters.
  bool isGuess = false;
};

class Mentions {
public:
  explicit Mentions(const Pass &pass) : pass_(pass) {}

  Mention of(const clang::NamedDecl &declaration, clang::SourceLocation name,
             clang::NestedNameSpecifierLoc qualifier = {});
  /// The name that it is, not those inside it.
  Mention in(const clang::Expr &expression, bool isCallee);
  Mention in(clang::TypeLoc type);

  /// Completes `use` and adds it to the findings, if the user has written the name.
  void add(const Mention &mention, const Setting &setting, Use use);

private:
  template <typename Location> Mention ofTemplate(Location type);
  std::optional<CudaName> memberOf(clang::QualType object, Use::Kind kind,
                                   clang::DeclarationName member);
  std::optional<std::string> nameAt(Span token, const Mention &mention);

  const Pass &pass_;
};

} // namespace opencuda::migrate
