// Clang: warns about the code of both sides in every pass, and does not know nvcc's pragmas.
// Right: under opencuda-nvcc, the host compiler's warnings (-Xcompiler -Wall) spare device code,
// a function for one side is judged by that side's pass alone, and
// `#pragma nv_diag_suppress` and its kin are obeyed.
// Test: tests/cli/nvcc/warnings.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Warnings.h"
#include "driver/options/NvccWarnings.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {
namespace {

using namespace clang;

/// Null unless a source is being parsed for opencuda-nvcc.
Sema *parser = nullptr;
/// The function whose flow is being analysed. The parser has left it by then.
const Decl *analysed = nullptr;

class ParserWatcher : public SemaConsumer {
public:
  ~ParserWatcher() override { parser = nullptr; }

private:
  void InitializeSema(Sema &sema) override { parser = &sema; }
  void ForgetSema() override { parser = nullptr; }
};

template <typename Attribute> bool isMarked(const Decl &declaration) {
  const auto *attribute = declaration.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

enum class Side { Both, Host, Device };

/// The innermost mark decides, so a plain lambda is on the side of the function around it.
Side sideOf(const Decl *declaration) {
  Side side = Side::Both;
  for (; declaration; declaration = cast_or_null<Decl>(declaration->getDeclContext())) {
    if (isMarked<CUDADeviceAttr>(*declaration) || isMarked<CUDAGlobalAttr>(*declaration) ||
        isMarked<CUDAConstantAttr>(*declaration) || isMarked<CUDASharedAttr>(*declaration))
      return isMarked<CUDAHostAttr>(*declaration) ? Side::Both : Side::Device;
    if (isa<FunctionDecl>(declaration))
      side = Side::Host;
  }
  return side;
}

const NamedDecl *namedIn(const Diagnostic &diagnostic) {
  for (unsigned index = 0; index < diagnostic.getNumArgs(); ++index)
    if (diagnostic.getArgKind(index) == DiagnosticsEngine::ak_nameddecl)
      return reinterpret_cast<const NamedDecl *>( // NOLINT(*-int-to-ptr)
          diagnostic.getRawArg(index));
  return nullptr;
}

/// nvcc takes such a variable for used, as in `int ignored[] = {call(items)...}`.
bool isInitializedForEffect(const NamedDecl *declaration) {
  const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  return variable && variable->hasInit() &&
         variable->getInit()->HasSideEffects(variable->getASTContext());
}

const Decl *subjectOf(const Diagnostic &diagnostic) {
  if (analysed)
    return analysed;
  // What is unused in a whole file is reported at its end.
  if (const NamedDecl *named = namedIn(diagnostic); named && parser->CurContext->isFileContext())
    return named;
  return cast<Decl>(parser->CurContext);
}

bool isUnknownToNvcc(const Diagnostic &diagnostic) {
  const DiagnosticIDs &ids = *diagnostic.getDiags()->getDiagnosticIDs();
  const unsigned id = diagnostic.getID();
  if (id >= diag::DIAG_UPPER_LIMIT || id < diag::DIAG_START_SEMA || ids.isNote(id) ||
      !ids.isWarningOrExtension(id) || ids.isDefaultMappingAsError(id))
    return false;
  const Decl *subject = subjectOf(diagnostic);
  if (const auto *function = dyn_cast<FunctionDecl>(subject);
      id == diag::warn_unused_function && function && function->isInlined())
    return true;
  // The template may never be instantiated.
  if (id == diag::warn_unused_variable && parser->CurContext->isDependentContext())
    return true;
  if (id == diag::warn_unused_variable && isInitializedForEffect(namedIn(diagnostic)))
    return true;
  const LangOptions &language = parser->getLangOpts();
  return language.CUDA && sideOf(subject) == (language.CUDAIsDevice ? Side::Host : Side::Device);
}

/// Of our mends, by nvcc's number; all of them for an empty one.
std::vector<diag::kind> ownWarnings(DiagnosticsEngine &engine, StringRef number) {
  // nvcc has two numbers for a call of a host function.
  if (number == "20014")
    number = "20011";
  std::vector<diag::kind> ids;
  for (const Warning &warning : warningsOfMends)
    if (number.empty() || number == std::to_string(warning.number))
      ids.push_back(warning.idIn(engine));
  return ids;
}

std::vector<diag::kind> warningsCalled(DiagnosticsEngine &engine, StringRef word) {
  std::vector<diag::kind> ids = ownWarnings(engine, word);
  for (const NvccWarning &warning : nvccWarnings) {
    if (!warning.isCalled(word))
      continue;
    for (StringRef group : llvm::split(warning.groups, ' ')) {
      const bool isLeftOut = group.consume_front("no-");
      llvm::SmallVector<diag::kind> found;
      engine.getDiagnosticIDs()->getDiagnosticsInGroup(diag::Flavor::WarningOrError, group, found);
      if (isLeftOut)
        std::erase_if(ids, [&](diag::kind id) { return llvm::is_contained(found, id); });
      else
        llvm::append_range(ids, found);
    }
  }
  return ids;
}

/// Clang does not let a warning take the place of an error in one step.
void setSeverity(DiagnosticsEngine &engine, diag::kind id, diag::Severity severity,
                 SourceLocation from) {
  engine.setSeverity(id, diag::Severity::Ignored, from);
  engine.setSeverity(id, severity, from);
}

void applyFlagsToOwnWarnings(DiagnosticsEngine &engine) {
  for (StringRef flag : engine.getDiagnosticOptions().Warnings) {
    diag::Severity severity = diag::Severity::Warning;
    if (flag.consume_front("error="))
      severity = diag::Severity::Error;
    else if (!flag.consume_front("no-error=") && flag.consume_front("no-"))
      severity = diag::Severity::Ignored;
    if (flag.consume_front(groupOfMends))
      for (const diag::kind id : ownWarnings(engine, flag))
        setSeverity(engine, id, severity, {});
  }
}

/// `#pragma nv_diag_suppress 177, 550`, and the others that set a severity.
class SeverityPragma : public PragmaHandler {
public:
  /// With no severity, it restores that of the command line.
  SeverityPragma(StringRef name, std::optional<diag::Severity> severity)
      : PragmaHandler(name), severity_(severity) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    DiagnosticsEngine &engine = preprocessor.getDiagnostics();
    auto &atFirst = *engine.DiagStatesByLoc.FirstDiagState;
    const SourceLocation location = token.getLocation();
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
      for (const diag::kind id : warningsCalled(engine, preprocessor.getSpelling(token)))
        setSeverity(engine, id, severity_.value_or(atFirst.getOrAddMapping(id).getSeverity()),
                    location);
  }

private:
  std::optional<diag::Severity> severity_;
};

/// `#pragma nv_diagnostic push` and `pop`.
struct StackPragma : PragmaHandler {
  StackPragma() : PragmaHandler("nv_diagnostic") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    const SourceLocation location = token.getLocation();
    preprocessor.Lex(token);
    const std::string verb = preprocessor.getSpelling(token);
    if (verb == "push")
      preprocessor.getDiagnostics().pushMappings(location);
    else if (verb == "pop")
      preprocessor.getDiagnostics().popMappings(location);
  }
};

Consumer watchWarnings(CompilerInstance &compiler) {
  if (!llvm::is_contained(compiler.getPreprocessorOpts().Macros,
                          std::pair<std::string, bool>("__NVCC__", false)))
    return nullptr;
  if (compiler.getLangOpts().CUDA) {
    applyFlagsToOwnWarnings(compiler.getDiagnostics());
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.AddPragmaHandler(new StackPragma);
    preprocessor.AddPragmaHandler(new SeverityPragma("nv_diag_suppress", diag::Severity::Ignored));
    preprocessor.AddPragmaHandler(new SeverityPragma("nv_diag_warning", diag::Severity::Warning));
    preprocessor.AddPragmaHandler(new SeverityPragma("nv_diag_error", diag::Severity::Error));
    preprocessor.AddPragmaHandler(new SeverityPragma("nv_diag_default", std::nullopt));
  }
  return std::make_unique<ParserWatcher>();
}

} // namespace

REPLACE_IN_CLANG(emitDiagnostic, &DiagnosticsEngine::EmitDiagnostic,
                 "_ZN5clang17DiagnosticsEngine14EmitDiagnosticERKNS_17DiagnosticBuilderEb");

bool emitDiagnostic(DiagnosticsEngine &engine, const DiagnosticBuilder &builder, bool force) {
  if (!parser || !parser->CurContext || &engine != &parser->getDiagnostics() ||
      !isUnknownToNvcc(Diagnostic(&engine, builder)))
    return emitDiagnosticInClang(engine, builder, force);
  engine.setLastDiagnosticIgnored(true);
  return false;
}

using Analysis = sema::AnalysisBasedWarnings;
REPLACE_IN_CLANG(
    analyse,
    (static_cast<void (Analysis::*)(Analysis::Policy, sema::FunctionScopeInfo *, const Decl *,
                                    QualType)>(&Analysis::IssueWarnings)),
    "_ZN5clang4sema21AnalysisBasedWarnings13IssueWarningsENS1_6PolicyEPNS0_"
    "17FunctionScopeInfoEPKNS_4DeclENS_8QualTypeE");

void analyse(Analysis &analysis, Analysis::Policy policy, sema::FunctionScopeInfo *scope,
             const Decl *function, QualType type) {
  const llvm::SaveAndRestore current(analysed, function);
  analyseInClang(analysis, policy, scope, function, type);
}

extern const Mend warningsOfNvcc = {.watch = watchWarnings};

} // namespace opencuda::mend
