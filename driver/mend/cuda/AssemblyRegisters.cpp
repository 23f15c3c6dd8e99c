// Clang: inline PTX must write a register as `%%laneid`; `%laneid` is an invalid escape.
// Right: nvcc reads both as the register.
// Test: tests/programs/cuda/inline_ptx.cu
#include "driver/mend/Mend.h"

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend assemblyRegisters = {};

namespace {

/// Doubles each lone % that starts a name. `%0`, `%r0` and `%r[name]` stay operands.
std::string escapeRegisterNames(StringRef text) {
  const auto at = [&](size_t index) { return index < text.size() ? text[index] : '\0'; };
  const auto namesOperand = [](char c) { return isDigit(c) || c == '['; };
  std::string escaped;
  for (size_t index = 0; index < text.size(); ++index) {
    escaped += text[index];
    if (text[index] != '%')
      continue;
    if (at(index + 1) == '%')
      escaped += text[++index];
    else if (isLetter(at(index + 1)) && !namesOperand(at(index + 2)))
      escaped += '%';
  }
  return escaped;
}

Expr *withEscapes(Sema &sema, Expr *text) {
  const auto *literal = dyn_cast_or_null<StringLiteral>(text);
  if (!literal || sema.CUDA().IdentifyTarget(sema.getCurFunctionDecl(/*AllowLambda=*/true)) ==
                      CUDAFunctionTarget::Host)
    return text;
  const std::string escaped = escapeRegisterNames(literal->getString());
  if (escaped == literal->getString())
    return text;
  ASTContext &context = sema.getASTContext();
  return StringLiteral::Create(context, escaped, StringLiteralKind::Ordinary, /*Pascal=*/false,
                               context.getStringLiteralArrayType(context.CharTy, escaped.size()),
                               literal->getBeginLoc());
}

} // namespace

REPLACE_IN_CLANG(actOnAssembly, &Sema::ActOnGCCAsmStmt,
                 "_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_"
                 "14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_");

StmtResult actOnAssembly(Sema &sema, SourceLocation start, bool isSimple, bool isVolatile,
                         unsigned outputs, unsigned inputs, IdentifierInfo **names,
                         MultiExprArg constraints, MultiExprArg operands, Expr *text,
                         MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  if (sema.getLangOpts().CUDA && !isSimple && assemblyRegisters.isOn())
    text = withEscapes(sema, text);
  return actOnAssemblyInClang(sema, start, isSimple, isVolatile, outputs, inputs, names,
                              constraints, operands, text, clobbers, labels, end);
}

} // namespace opencuda::mend
