// Clang: checks the body of a template where it is defined.
// Right: nvcc lets a template use the members of a class that is completed later, and its device
//   pass reads a template only once it is used. So a body that fails where it stands is read again
//   at the end of the file, if an instance is needed.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"
#include "driver/mend/cuda/Tokens.h"
#include "driver/mend/cuda/Trial.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lateTemplates = {};

namespace {

constexpr unsigned incompleteTypeErrors[] = {
    diag::err_call_incomplete_argument,
    diag::err_call_function_incomplete_return,
    diag::err_incomplete_member_access,
    diag::err_incomplete_nested_name_spec,
    diag::err_subscript_incomplete_or_sizeless_type,
    diag::err_typecheck_arithmetic_incomplete_or_sizeless_type};

bool isFinal(const Sema &sema, const Diagnostic &error, bool isFirst) {
  // What failed to be instantiated stays invalid, and would not be reported a second time.
  return sema.inTemplateInstantiation() ||
         (isFirst && !sema.getLangOpts().CUDAIsDevice &&
          !llvm::is_contained(incompleteTypeErrors, error.getID()));
}

/// Callers need some bodies at once, and a constructor's initialisers have been read by now.
bool canWait(const FunctionDecl &function) {
  const bool isOfHostLibrary =
      writtenSpaceOf(function) == CUDAFunctionTarget::Host &&
      function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
  return function.isTemplated() && !isOfHostLibrary && !function.isLateTemplateParsed() &&
         !function.isConstexpr() && !function.getReturnType()->getContainedAutoType() &&
         !isa<CXXConstructorDecl>(function) &&
         !function.getParentFunctionOrMethod(/*LexicalParent=*/true) && !function.isInvalidDecl();
}

/// Clang would bring the declarations of the first reading back into scope.
void forgetBody(FunctionDecl &function) {
  function.setBody(nullptr);
  for (Decl *local : llvm::to_vector(function.decls()))
    local->NextInContextAndBits.setPointer(nullptr);
  function.FirstDecl = function.LastDecl = nullptr;
}

} // namespace

REPLACE_IN_CLANG(parseBody, &Parser::ParseFunctionStatementBody,
                 "_ZN5clang6Parser26ParseFunctionStatementBodyEPNS_4DeclERNS0_10ParseScopeE");

Decl *parseBody(Parser &parser, Decl *declaration, Parser::ParseScope &scope) {
  FunctionDecl *function = declaration ? declaration->getAsFunction() : nullptr;
  if (!parser.getLangOpts().CUDA || !function || !canWait(*function) || !lateTemplates.isOn())
    return parseBodyInClang(parser, declaration, scope);

  CachedTokens body;
  parser.LexTemplateFunctionForLateParsing(body);
  const auto count = [&](tok::TokenKind kind) {
    return llvm::count_if(body, [&](const Token &token) { return token.is(kind); });
  };
  // A brace too few would otherwise hide the rest of the file.
  const bool isClosed = count(tok::l_brace) == count(tok::r_brace);
  CachedTokens replay = body;
  // However an error makes the parser skip, it stops here.
  replay.append({makeToken(tok::eof, body.back().getLocation()), parser.Tok});
  readNext(parser.getPreprocessor(), replay, /*wereRead=*/true);
  parser.Tok.setKind(tok::unknown);
  parser.ConsumeToken();

  std::optional<Trial> trial;
  if (isClosed)
    trial.emplace(parser.Diags, std::bind_front(isFinal, std::cref(parser.getActions())));
  Decl *result = parseBodyInClang(parser, declaration, scope);
  while (parser.Tok.isNot(tok::eof))
    parser.ConsumeAnyToken();
  parser.ConsumeToken();
  if (trial && trial->failedQuietly()) {
    forgetBody(*function);
    parser.getActions().MarkAsLateParsedTemplate(function, declaration, body);
  }
  return result;
}

} // namespace opencuda::mend
