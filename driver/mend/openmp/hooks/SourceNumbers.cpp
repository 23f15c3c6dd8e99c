#include "driver/mend/openmp/hooks/SourceNumbers.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::mend {

using namespace clang;

namespace {

thread_local llvm::DenseSet<std::pair<const Decl *, unsigned>> taken;

} // namespace

const DeclContext *scopeOf(const Decl &declaration) {
  const DeclContext *scope = declaration.getDeclContext();
  while (isa<CapturedDecl, OMPDeclareReductionDecl, OMPDeclareMapperDecl>(scope))
    scope = scope->getParent();
  return scope->getRedeclContext()->getPrimaryContext();
}

unsigned takeSourceNumber(const TagDecl &type, const Decl *owner, bool setApart) {
  // Clang has 31 bits for a lambda's number.
  constexpr unsigned perLine = 100, lines = 20'000'000;
  const ASTContext &context = type.getASTContext();
  uint64_t line = 1;
  if (const PresumedLoc place = context.getSourceManager().getPresumedLoc(type.getLocation());
      place.isValid()) {
    line = place.getLine();
    // A namespace spans many files, of which some are precompiled or read by one pass only.
    if (scopeOf(type)->isFileContext())
      line += llvm::xxh3_64bits(llvm::sys::path::filename(place.getFilename()));
  }
  if (taken.empty())
    context.AddDeallocation([](void *) { taken.clear(); }, nullptr);
  unsigned number = (line % lines * perLine) + 1 + (setApart ? perLine / 2 : 0);
  while (!taken.insert({owner, number}).second)
    ++number;
  return number;
}

} // namespace opencuda::mend
