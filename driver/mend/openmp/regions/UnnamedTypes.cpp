// Clang: numbers unnamed types, and a function's types of one name, as it mangles them. The passes
//   mangle in different orders, so a template's instance runs another's kernel or finds none.
// Right: their numbers come from the source.
// Test: tests/programs/openmp/unnamed_types.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/SourceNumbers.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {

using namespace clang;

namespace {

using Manglers = llvm::SmallVector<MangleContext *, 2>;
using Numbers = llvm::DenseMap<const NamedDecl *, uint64_t>;

/// Set while the code generator starts, which is when it makes its manglers.
thread_local Manglers *newManglers;

/// The mangler's table is private, but an explicit instantiation may name it.
Numbers &numbersOf(MangleContext &mangler);
template <Numbers MangleContext::*table> struct NumbersAccess {
  friend Numbers &numbersOf(MangleContext &mangler) { return mangler.*table; }
};
template struct NumbersAccess<&MangleContext::AnonStructIds>;

class Numberer : public ASTConsumer {
public:
  void Initialize(ASTContext &) override { newManglers = &manglers_; }

  void HandleTagDeclDefinition(TagDecl *type) override {
    if (type->isDependentContext() || type->isInvalidDecl())
      return;
    const DeclContext *scope = scopeOf(*type);
    if (!type->getIdentifier()) {
      const unsigned number = takeSourceNumber(*type, cast<Decl>(scope));
      for (MangleContext *mangler : manglers_)
        numbersOf(*mangler).try_emplace(type, number);
    } else if (scope->isFunctionOrMethod()) {
      const auto [first, isNew] = locals_.try_emplace({scope, type->getIdentifier()}, type);
      if (!isNew) {
        mangleNow(*first->second);
        mangleNow(*type);
      }
    }
  }

private:
  void mangleNow(const TagDecl &type) const {
    llvm::raw_null_ostream nowhere;
    for (MangleContext *mangler : manglers_)
      mangler->mangleCanonicalTypeName(type.getASTContext().getCanonicalTagType(&type), nowhere);
  }

  Manglers manglers_;
  llvm::DenseMap<std::pair<const DeclContext *, const IdentifierInfo *>, const TagDecl *> locals_;
};

struct EndOfStart : ASTConsumer {
  void Initialize(ASTContext &) override { newManglers = nullptr; }
};

Consumer numberTypes(const Pass &pass, Consumer generator) {
  const LangOptions &language = pass.compiler.getLangOpts();
  if (!language.CPlusPlus || (!language.OpenMP && !language.CUDA))
    return generator;
  return inSequence(inSequence(std::make_unique<Numberer>(), std::move(generator)),
                    std::make_unique<EndOfStart>());
}

} // namespace

extern const Mend unnamedTypes = {.wrapGenerator = numberTypes};

REPLACE_IN_CLANG(createMangler, &ASTContext::createMangleContext,
                 "_ZN5clang10ASTContext19createMangleContextEPKNS_10TargetInfoE");

MangleContext *createMangler(ASTContext &context, const TargetInfo *target) {
  MangleContext *mangler = createManglerInClang(context, target);
  if (newManglers)
    newManglers->push_back(mangler);
  return mangler;
}

} // namespace opencuda::mend
