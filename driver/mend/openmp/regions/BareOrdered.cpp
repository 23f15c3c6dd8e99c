// Clang: refuses `doacross` in a loop whose `ordered` clause has no number.
// Right: OpenMP 5.2 makes the number optional. Clang needs it before it reads the loop, so it is
//   taken from the loop's first `sink`, which has one term for each of the loops.
// Test: tests/programs/openmp/bare_ordered.cpp
#include "driver/mend/Mend.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend bareOrdered = {};

namespace {

constexpr unsigned versionWithDoacross = 52;

bool isWord(const Token &token, StringRef word) {
  return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == word;
}

int nestingChange(const Token &token) {
  return static_cast<int>(token.isOneOf(tok::l_paren, tok::l_brace)) -
         static_cast<int>(token.isOneOf(tok::r_paren, tok::r_brace));
}

/// The tokens of the loop that the parser is about to read.
std::vector<Token> peekAtLoop(Preprocessor &source) {
  unsigned next = 0;
  while (!source.LookAhead(next).isOneOf(tok::kw_for, tok::eof))
    ++next;
  std::vector<Token> tokens;
  for (int depth = 0; depth >= 0 && source.LookAhead(next).isNot(tok::eof);) {
    const Token token = tokens.emplace_back(source.LookAhead(next++));
    depth += nestingChange(token);
    if (depth == 0 && token.isOneOf(tok::semi, tok::r_brace) &&
        source.LookAhead(next).isNot(tok::kw_else))
      break;
  }
  return tokens;
}

unsigned countTerms(ArrayRef<Token> list) {
  unsigned terms = 1;
  int depth = 0;
  for (const Token &token : list) {
    depth += nestingChange(token);
    if (depth < 0)
      break;
    if (depth == 0 && token.is(tok::comma))
      ++terms;
  }
  return terms;
}

/// Zero if the loop has no `doacross`. What follows an inner `ordered` clause may belong to that.
unsigned countDoacrossLoops(ArrayRef<Token> loop) {
  unsigned loops = 0;
  bool isInDirective = false;
  for (size_t i = 1; i + 2 < loop.size(); ++i) {
    if (loop[i].isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      isInDirective = loop[i].is(tok::annot_pragma_openmp);
    if (!isInDirective)
      continue;
    if (isWord(loop[i], "ordered") && loop[i - 1].isNot(tok::annot_pragma_openmp))
      break;
    if (!isWord(loop[i], "doacross"))
      continue;
    if (isWord(loop[i + 2], "sink"))
      return countTerms(loop.drop_front(i + 2));
    loops = 1;
  }
  return loops;
}

} // namespace

REPLACE_IN_CLANG(
    makeBareClause, &SemaOpenMP::ActOnOpenMPClause,
    "_ZN5clang10SemaOpenMP17ActOnOpenMPClauseEN4llvm3omp6ClauseENS_14SourceLocationES4_");

OMPClause *makeBareClause(SemaOpenMP &sema, OpenMPClauseKind kind, SourceLocation start,
                          SourceLocation end) {
  if (kind == llvm::omp::OMPC_ordered && sema.getLangOpts().OpenMP >= versionWithDoacross &&
      bareOrdered.isOn())
    if (const unsigned loops = countDoacrossLoops(peekAtLoop(sema.SemaRef.getPreprocessor())))
      return sema.ActOnOpenMPOrderedClause(start, end, start,
                                           sema.SemaRef.ActOnIntegerConstant(start, loops).get());
  return makeBareClauseInClang(sema, kind, start, end);
}

} // namespace opencuda::mend
