// The host pass sees both sides' code, and usually checks it all. If the user's code tests
// __CUDA_ARCH__, what that pass sees of the device's is not what runs there, so it leaves the
// rules about device code to the device passes.
#include "driver/lint/checker/Checker.h"

#include "driver/lint/checker/FindingList.h"
#include "driver/lint/model/Lowering.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::lint {
namespace {

using namespace clang;

struct Check {
  void (*run)(const Subject &);
  bool isAboutDeviceCode = false;
};

constexpr Check checks[] = {
    {checkLaunchErrors},
    {checkLaunchDimensions},
    {checkSharedSizes},
    {checkCopyDirections},
    {checkKernelPointers},
    {checkDynamicSharedMemory},
    {checkMappedPointers},
    {checkTransfers},
    {checkReductions},
    {checkHostCalls, true},
    {checkBarriers, true},
    {checkFeatures, true},
    {checkStaticSharedMemory, true},
};

/// Parts of __CUDA_ARCH__, and of the libraries' macros that stand for a test of it.
constexpr StringRef archTests[] = {"__CUDA_ARCH", "NV_IF_",   "NV_DISPATCH_TARGET",
                                   "PTX_ARCH",    "_CG_HAS_", "_IF_ON_"};

struct ClangError {
  SourceLocation location;
  std::string message;
  std::string hint;
  /// If it is about a call from device code to a host-only function.
  std::string hostFunction;
  /// The first that the message quotes.
  std::string name;
};

std::string textOf(const Diagnostic &diagnostic) {
  llvm::SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  return std::string(text);
}

bool isTarget(const Diagnostic &diagnostic, unsigned index, CUDAFunctionTarget target) {
  return diagnostic.getRawArg(index) == static_cast<uint64_t>(target);
}

std::string firstQuotedIn(StringRef message) {
  return message.split('\'').second.split('\'').first.str();
}

/// Records Clang's errors, and passes its diagnostics on unless lint is to report them.
class ErrorRecorder : public DiagnosticConsumer {
public:
  ErrorRecorder(DiagnosticConsumer &printer, bool passesOn)
      : printer_(printer), passesOn_(passesOn) {}

  void EndSourceFile() override { printer_.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (passesOn_)
      printer_.HandleDiagnostic(level, diagnostic);
    if (level != DiagnosticsEngine::Note)
      inError_ = level >= DiagnosticsEngine::Error;
    if (inError_)
      level == DiagnosticsEngine::Note ? addNote(diagnostic) : addError(diagnostic);
  }

  std::vector<ClangError> errors;

private:
  void addError(const Diagnostic &diagnostic) {
    ClangError &error = errors.emplace_back(diagnostic.getLocation(), textOf(diagnostic));
    error.name = firstQuotedIn(error.message);
    const unsigned id = diagnostic.getID();
    if (id == diag::err_pp_file_not_found)
      error.hint = "give the compiler's flags, such as -I, after --, or use --compile-db";
    else if (id == diag::err_ref_bad_target && diagnostic.getRawArg(1) == 0 &&
             isTarget(diagnostic, 0, CUDAFunctionTarget::Host))
      error.hostFunction = error.name;
  }

  void addNote(const Diagnostic &note) {
    ClangError &error = errors.back();
    if (note.getID() == diag::note_ovl_candidate_bad_target &&
        isTarget(note, 3, CUDAFunctionTarget::Host))
      error.hostFunction = error.message.starts_with("no matching") ? error.name : "operator";
    else if (error.hint.empty() && note.hasSourceManager() && note.getLocation().isValid())
      error.hint = note.getSourceManager()
                       .getFileLoc(note.getLocation())
                       .printToString(note.getSourceManager()) +
                   ": " + textOf(note);
  }

  DiagnosticConsumer &printer_;
  bool passesOn_;
  bool inError_ = false;
};

std::vector<FileID> userFiles(const SourceManager &sources) {
  std::vector<FileID> files;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        entry.isFile() && entry.getFile().getFileCharacteristic() == SrcMgr::C_User &&
        entry.getFile().getContentCache().OrigEntry)
      files.push_back(sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())));
  return files;
}

class Checker : public ASTConsumer {
public:
  Checker(CompilerInstance &compiler, const Request &request, Outcome &outcome)
      : compiler_(compiler), request_(request), outcome_(outcome),
        // The diagnostics engine uses it after this consumer has gone.
        recorder_(*new ErrorRecorder(compiler.getDiagnosticClient(), !isAlone())) {
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    diagnostics.setClient(&recorder_, /*ShouldOwnClient=*/false);
    if (isAlone()) {
      diagnostics.setIgnoreAllWarnings(true);
      diagnostics.setErrorLimit(0);
    }
  }

  void HandleTranslationUnit(ASTContext &context) override {
    const SourceManager &sources = compiler_.getSourceManager();
    const std::vector<FileID> files = userFiles(sources);
    outcome_.dependsOnArch =
        compiler_.getLangOpts().CUDA && llvm::any_of(files, [&](FileID file) {
          const StringRef text = sources.getBufferData(file);
          return llvm::any_of(archTests, [&](StringRef test) { return text.contains(test); });
        });
    if (request_.arch && !outcome_.dependsOnArch)
      return;

    FindingList findings(sources, files, request_.rules);
    CodeTree program;
    const Subject subject = subjectOf(program, findings);
    // After any other error, parts of the tree are missing, and the rules would guess.
    if (reportErrors(subject, findings)) {
      Lowering(context, program).lowerFile();
      for (const Check &check : checks)
        if (check.isAboutDeviceCode ? request_.arch || !outcome_.dependsOnArch : !request_.arch)
          check.run(subject);
    }
    outcome_.findings = findings.take();
    if (isAlone() && !request_.arch)
      outcome_.checkDistances = checkDistancesIn(program);
  }

private:
  bool isAlone() const { return !request_.findingsFile.empty(); }

  Subject subjectOf(const CodeTree &program, Reporter &reporter) const {
    Subject subject{.program = program, .reporter = reporter};
    std::set<targets::Arch> gpus;
    for (const auto &[arch, uses] : request_.archs)
      if (arch == request_.arch.value_or(arch)) {
        subject.archs.push_back(arch);
        gpus.insert(uses.cubins.begin(), uses.cubins.end());
        if (uses.cubins.empty())
          gpus.insert(arch);
      }
    subject.gpus.assign(gpus.begin(), gpus.end());
    return subject;
  }

  /// Whether a rule explains each.
  bool reportErrors(const Subject &subject, FindingList &findings) const {
    bool explained = true;
    for (const ClangError &error : recorder_.errors) {
      const Node place{.location = error.location};
      if (!error.hostFunction.empty()) {
        reportHostCall(findings, place, error.hostFunction);
        continue;
      }
      explained = false;
      if (request_.arch)
        reportIfFeature(subject, place, error.name);
      if (isAlone())
        findings.report(Rule::BadInput, place,
                        error.message + (request_.arch ? ", for " + request_.arch->name() : ""),
                        error.hint.empty() ? "the rules run once the file compiles" : error.hint);
    }
    return explained;
  }

  CompilerInstance &compiler_;
  const Request &request_;
  Outcome &outcome_;
  ErrorRecorder &recorder_;
};

} // namespace

std::unique_ptr<ASTConsumer> createChecker(CompilerInstance &compiler, const Request &request,
                                           Outcome &outcome) {
  return std::make_unique<Checker>(compiler, request, outcome);
}

} // namespace opencuda::lint
