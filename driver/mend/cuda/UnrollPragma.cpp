// Clang: `#pragma unroll` must precede a loop, once, with a count that is an integer, not negative,
//   and does not start with a parenthesis.
// Right: nvcc takes any integral constant. It warns of, and ignores, a count that is not positive
//   and a pragma without a loop.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Tokens.h"
#include "driver/mend/cuda/Warnings.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Pragma.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/SemaCUDA.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend unrollPragma = {};

namespace {

/// Hands Clang's own handler the count as `+((count) > 0 ? (count) : 0)`, which it always accepts.
class UnrollPragma : public PragmaHandler {
public:
  explicit UnrollPragma(PragmaHandler &original) : PragmaHandler("unroll"), original_(original) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &name) override {
    llvm::SmallVector<Token> count = readPragmaLine(preprocessor);
    const Token end = count.pop_back_val();
    llvm::SmallVector<Token> line;
    if (!count.empty()) {
      const SourceLocation place = count.front().getLocation();
      const Token open = makeToken(tok::l_paren, place);
      const Token close = makeToken(tok::r_paren, count.back().getLocation());
      const Token zero = makeLiteral(preprocessor, tok::numeric_constant, "0", place);
      const Token plus = makeToken(tok::plus, place);
      line.append({plus, open, open});
      line.append(count);
      line.append(
          {close, makeToken(tok::greater, place), zero, makeToken(tok::question, place), open});
      line.append(count);
      line.append({close, makeToken(tok::colon, place), zero, close});
    }
    line.push_back(end);
    readNext(preprocessor, line);
    original_.HandlePragma(preprocessor, introducer, name);
  }

private:
  PragmaHandler &original_;
};

bool isUnroll(const ParsedAttr &attribute) {
  return attribute.getKind() == ParsedAttr::AT_LoopHint &&
         attribute.getArgAsIdent(0)->getIdentifierInfo()->isStr("unroll");
}

/// Why the pragma has no effect, or null.
const Warning *objectionTo(const ParsedAttr &unroll, const Stmt &statement,
                           const ASTContext &context) {
  if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement))
    return &unrollWithoutLoop;
  const Expr *count = unroll.getArgAsExpr(3);
  return count && !count->isValueDependent() && count->EvaluateKnownConstInt(context).isZero()
             ? &unrollCountNotPositive
             : nullptr;
}

using AddHandler = void (Preprocessor::*)(StringRef, PragmaHandler *);

} // namespace

REPLACE_IN_CLANG(addPragmaHandler, AddHandler(&Preprocessor::AddPragmaHandler),
                 "_ZN5clang12Preprocessor16AddPragmaHandlerEN4llvm9StringRefEPNS_13PragmaHandlerE");
REPLACE_IN_CLANG(processStatementAttributes, &Sema::ProcessStmtAttributes,
                 "_ZN5clang4Sema21ProcessStmtAttributesEPNS_4StmtERKNS_"
                 "16ParsedAttributesERN4llvm15SmallVectorImplIPKNS_4AttrEEE");

void addPragmaHandler(Preprocessor &preprocessor, StringRef space, PragmaHandler *handler) {
  if (preprocessor.getLangOpts().CUDA && space.empty() && handler->getName() == "unroll" &&
      unrollPragma.isOn())
    handler = new UnrollPragma(*handler);
  addPragmaHandlerInClang(preprocessor, space, handler);
}

void processStatementAttributes(Sema &sema, Stmt *statement, const ParsedAttributes &written,
                                SmallVectorImpl<const Attr *> &applied) {
  if (sema.getLangOpts().CUDA && unrollPragma.isOn()) {
    DiagnosticsEngine &diagnostics = sema.getDiagnostics();
    const ParsedAttr *earlier = nullptr;
    for (const ParsedAttr &unroll : llvm::make_filter_range(written, isUnroll))
      if (const Warning *objection = objectionTo(unroll, *statement, sema.getASTContext())) {
        // nvcc leaves the pragmas of host code to the host's compiler.
        if (sema.CUDA().CurrentTarget() != CUDAFunctionTarget::Host)
          diagnostics.Report(unroll.getLoc(), objection->idIn(diagnostics));
        unroll.setInvalid();
      } else if (const ParsedAttr *replaced = std::exchange(earlier, &unroll)) {
        replaced->setInvalid();
      }
  }
  processStatementAttributesInClang(sema, statement, written, applied);
}

} // namespace opencuda::mend
