#include "tools/migrate/analysis/Analysis.h"

#include "driver/frontend/Compiler.h"
#include "driver/frontend/PrecompiledHeaders.h"
#include "driver/mend/Mends.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/migrate/analysis/Passes.h"
#include "tools/migrate/analysis/Spellings.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>

namespace opencuda::migrate {
namespace {

using llvm::Error;
using llvm::StringRef;

/// What lasts from one pass to the next.
struct Session {
  explicit Session(StringRef root) : files(program, root) {}

  CudaProgram program;
  FileTable files;
  Findings findings{program};
  TreeBuilder tree{program.device};
};

class AnalysisAction : public clang::ASTFrontendAction {
public:
  explicit AnalysisAction(Session &session) : session_(session) {}

  Preprocessing record;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    return mend::watch(compiler, std::make_unique<clang::ASTConsumer>());
  }

  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    Places &places =
        places_.emplace(compiler.getSourceManager(), compiler.getLangOpts(), session_.files);
    watchPreprocessor(compiler.getPreprocessor(), places, session_.findings, record);
    ASTFrontendAction::ExecuteAction();
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;

    clang::Sema &sema = compiler.getSema();
    Names names(sema, places);
    const Pass pass{sema, places, names, session_.findings,
                    compiler.getLangOpts().CUDAIsDevice ? &session_.tree : nullptr};
    const TreeBuilder::Locator locate = [&](clang::SourceRange range) {
      return places.nearest(range).span;
    };
    if (pass.tree)
      pass.tree->addSource(sema, locate);
    walk(pass);
    scanSpellings(pass, session_.files, record);
  }

  Session &session_;
  std::optional<Places> places_;
};

struct PassResult {
  /// Those of the user's that it read.
  std::set<FileId> files;
  /// The compiler's messages, if it failed.
  std::string errors;
};

llvm::Expected<PassResult> runPass(const step::Parse &parse, Session &session) {
  std::string errors;
  llvm::raw_string_ostream stream(errors);
  clang::DiagnosticOptions options;
  options.ShowColors = parse.line.has("-fcolor-diagnostics");
  options.ShowPresumedLoc = true;
  stream.enable_colors(options.ShowColors);
  clang::TextDiagnosticPrinter printer(stream, options);

  const PreparedPass pass = usePrecompiledHeaders(parse);
  auto created = createCompiler(pass.line, pass.files, &printer);
  if (!created)
    return created.takeError();
  const std::unique_ptr<clang::CompilerInstance> compiler = makeFreeable(*created);
  compiler->getDiagnostics().setIgnoreAllWarnings(true);
  AnalysisAction action(session);
  compiler->ExecuteAction(action);
  return PassResult{std::move(action.record.files),
                    compiler->getDiagnostics().hasErrorOccurred() ? errors : ""};
}

class Analyser {
public:
  Analyser(StringRef root, std::string scratch) : session_(root), scratch_(std::move(scratch)) {}

  Error addUnit(const Unit &unit) {
    for (const auto &[index, source] : llvm::enumerate(unit.invocation.sources)) {
      if (source.language == Language::HostOnly)
        continue;
      auto passes = planPasses(unit.invocation, index, session_.files, scratch_);
      if (!passes)
        return passes.takeError();
      // A compile database says what is compiled, where a folder leaves it to be guessed.
      Outcome &outcome = outcomes_[passes->file];
      outcome.isCertain = !unit.folder.empty();
      if (outcome.isCertain || !included_.contains(passes->file))
        if (Error error = runPasses(*passes, outcome))
          return error;
    }
    return Error::success();
  }

  llvm::Expected<CudaProgram> finish() {
    CudaProgram &program = session_.program;
    bool hasFailed = false;
    for (const auto &[file, outcome] : outcomes_)
      if (!outcome.isCertain && included_.contains(file)) {
        program.files[file].kind = File::Kind::Header;
      } else if (!outcome.errors.empty()) {
        llvm::errs() << outcome.errors;
        hasFailed = true;
      }
    if (hasFailed)
      return alreadyReported();
    session_.tree.finish();
    session_.findings.finish();
    session_.files.finish();
    return std::move(program);
  }

private:
  struct Outcome {
    /// Whether it is a source even if another includes it.
    bool isCertain = false;
    std::string errors;
  };

  Error runPasses(const SourcePasses &passes, Outcome &outcome) {
    const auto differsOnHost = [&](FileId file) {
      return StringRef(session_.program.files[file].text).contains("__CUDA_ARCH__");
    };
    for (const step::Parse *parse : {passes.device ? &*passes.device : nullptr, &passes.host}) {
      if (!parse)
        continue;
      auto result = runPass(*parse, session_);
      if (!result)
        return result.takeError();
      outcome.errors += result->errors;
      const bool needsHost = result->errors.empty() && llvm::any_of(result->files, differsOnHost);
      result->files.erase(passes.file);
      included_.merge(result->files);
      if (!needsHost)
        break;
    }
    return Error::success();
  }

  Session session_;
  std::string scratch_;
  std::map<FileId, Outcome> outcomes_;
  std::set<FileId> included_;
};

} // namespace

llvm::Expected<CudaProgram> analyse(const std::vector<Unit> &units, StringRef root) {
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  Analyser analyser(root, scratch->path());
  for (const Unit &unit : units)
    if (Error error = inFolder(unit.folder, [&] { return analyser.addUnit(unit); }))
      return error;
  return analyser.finish();
}

} // namespace opencuda::migrate
