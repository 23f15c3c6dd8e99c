// Clang: inline PTX must write a register as `%%laneid`, has no constraint "C", and has its
//   operands' numbers checked even if it is never used. It writes the constant `true` as -1.
// Right: nvcc reads `%laneid` as the register too, pastes in the constant string of a "C" operand,
//   and checks only the statements that it generates.
// Test: tests/programs/cuda/inline_ptx.cu
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend assemblyDialect = {};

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

/// `%2` becomes `value` if `number` is 2.
std::string replaceOperand(StringRef text, unsigned number, StringRef value) {
  std::string replaced;
  while (!text.empty()) {
    StringRef rest = text;
    if (unsigned found = 0;
        rest.consume_front("%") && !rest.consumeInteger(10, found) && found == number) {
      for (const char c : value)
        replaced.append(c == '%' ? 2 : 1, c);
      text = rest;
    } else {
      const size_t length = text.starts_with("%%") ? 2 : 1;
      replaced += text.take_front(length);
      text = text.drop_front(length);
    }
  }
  return replaced;
}

StringLiteral *makeString(ASTContext &context, StringRef text, SourceLocation location) {
  return StringLiteral::Create(context, text, StringLiteralKind::Ordinary, /*Pascal=*/false,
                               context.getStringLiteralArrayType(context.CharTy, text.size()),
                               location);
}

/// Stands for "C" in a template, since Clang accepts it with any operand.
constexpr StringRef pendingString = "X";

/// Moves the strings of "C" operands into `text`, and leaves zeros in their place.
bool pasteStrings(Sema &sema, std::string &text, MultiExprArg constraints, MultiExprArg operands) {
  ASTContext &context = sema.getASTContext();
  for (auto [number, constraint] : llvm::enumerate(constraints)) {
    const auto *letters = dyn_cast_or_null<StringLiteral>(constraint);
    if (!letters || !llvm::is_contained({StringRef("C"), pendingString}, letters->getString()))
      continue;
    Expr *&operand = operands[number];
    const SourceLocation place = operand->getExprLoc();
    if (operand->isInstantiationDependent()) {
      constraint = makeString(context, pendingString, place);
      continue;
    }
    const ExprResult pointer = sema.DefaultFunctionArrayLvalueConversion(operand);
    const std::optional<std::string> value =
        pointer.isUsable() && pointer.get()->getType()->isPointerType()
            ? pointer.get()->tryEvaluateString(context)
            : std::nullopt;
    if (!value) {
      reportError(sema.getDiagnostics(), place, "the operand of \"C\" must be a constant string");
      return false;
    }
    text = replaceOperand(text, number, *value);
    constraint = makeString(context, "n", place);
    operand = sema.ActOnIntegerConstant(place, 0).get();
  }
  return true;
}

/// LLVM would write `true` as -1.
void widenTruthValues(Sema &sema, MultiExprArg constraints, MultiExprArg operands) {
  for (auto [constraint, operand] : llvm::zip(constraints, operands))
    if (const auto *letters = dyn_cast_or_null<StringLiteral>(constraint);
        letters && letters->getString() == "n" && operand->getType()->isBooleanType())
      operand = sema.CreateBuiltinUnaryOp(operand->getExprLoc(), UO_Plus, operand).get();
}

/// The statement that Clang is checking is in a function that may never be generated.
thread_local bool mayGoUnused = false;

} // namespace

REPLACE_IN_CLANG(actOnAssembly, &Sema::ActOnGCCAsmStmt,
                 "_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_"
                 "14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_");
REPLACE_IN_CLANG(analyzeAssembly, &GCCAsmStmt::AnalyzeAsmString,
                 "_ZNK5clang10GCCAsmStmt16AnalyzeAsmStringERN4llvm15SmallVectorImplINS0_"
                 "14AsmStringPieceEEERKNS_10ASTContextERj");
REPLACE_IN_CLANG(generateAssembly, &AsmStmt::generateAsmString,
                 "_ZNK5clang7AsmStmt17generateAsmStringB5cxx11ERKNS_10ASTContextE");

StmtResult actOnAssembly(Sema &sema, SourceLocation start, bool isSimple, bool isVolatile,
                         unsigned outputs, unsigned inputs, IdentifierInfo **names,
                         MultiExprArg constraints, MultiExprArg operands, Expr *text,
                         MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  const llvm::SaveAndRestore outer(mayGoUnused);
  const FunctionDecl *function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  if (const auto *literal = dyn_cast_or_null<StringLiteral>(text);
      sema.getLangOpts().CUDA && literal && !isSimple && function &&
      sema.CUDA().IdentifyTarget(function) != CUDAFunctionTarget::Host && assemblyDialect.isOn()) {
    std::string edited = escapeRegisterNames(literal->getString());
    if (!pasteStrings(sema, edited, constraints.take_front(outputs + inputs), operands))
      return StmtError();
    widenTruthValues(sema, constraints, operands);
    if (edited != literal->getString())
      text = makeString(sema.getASTContext(), edited, literal->getBeginLoc());
    mayGoUnused = sema.getEmissionStatus(function) != Sema::FunctionEmissionStatus::Emitted;
  }
  return actOnAssemblyInClang(sema, start, isSimple, isVolatile, outputs, inputs, names,
                              constraints, operands, text, clobbers, labels, end);
}

unsigned analyzeAssembly(const GCCAsmStmt &statement,
                         SmallVectorImpl<GCCAsmStmt::AsmStringPiece> &pieces,
                         const ASTContext &context, unsigned &offset) {
  const unsigned error = analyzeAssemblyInClang(statement, pieces, context, offset);
  return mayGoUnused && error == diag::err_asm_invalid_operand_number ? 0 : error;
}

std::string generateAssembly(const AsmStmt &statement, const ASTContext &context) {
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement);
      assembly && context.getLangOpts().CUDA) {
    SmallVector<GCCAsmStmt::AsmStringPiece> pieces;
    unsigned offset = 0;
    if (const unsigned error = analyzeAssemblyInClang(*assembly, pieces, context, offset))
      context.getDiagnostics().Report(assembly->getAsmLoc(), error);
  }
  return generateAssemblyInClang(statement, context);
}

} // namespace opencuda::mend
