// A call and its arguments, as they are written.
#pragma once

#include "tools/migrate/analysis/Declarations.h"

namespace clang {
class Expr;
}

namespace opencuda::migrate {

class Calls {
public:
  Calls(const Pass &pass, Declarations &declarations) : pass_(pass), declarations_(declarations) {}

  /// Its spans all lie in `whole`. Arguments that share their text become one, unless `keepsCount`.
  Call describe(const Reading &whole, llvm::ArrayRef<const clang::Expr *> arguments,
                bool keepsCount = false);
  /// The function that an expression names, if it is the user's and there is no choice.
  std::optional<FunctionId> functionNamedBy(const clang::Expr &expression);

private:
  Argument describeArgument(const clang::Expr &argument, const Reading &whole);
  const clang::Expr *findCore(const clang::Expr *written, const Reading &whole, Span &span);

  const Pass &pass_;
  Declarations &declarations_;
};

} // namespace opencuda::migrate
