// Lets a mend have Clang try something, and take back the errors.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <functional>

namespace opencuda::mend {

/// While it lives, holds back all diagnostics from the first error on. They are dropped at its end,
/// unless an error was final.
class Trial : public clang::DiagnosticConsumer {
public:
  using IsFinal = std::function<bool(const clang::Diagnostic &error, bool isFirst)>;

  Trial(clang::DiagnosticsEngine &engine, IsFinal isFinal)
      : engine_(engine), printer_(*std::exchange(engine_.Client, this)), counts_(countsOf(engine_)),
        isFinal_(std::move(isFinal)) {}
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;

  ~Trial() override {
    engine_.Client = &printer_;
    if (failedQuietly())
      countsOf(engine_) = counts_;
    else
      for (const clang::StoredDiagnostic &diagnostic : held_)
        engine_.Report(diagnostic);
  }

  bool failedQuietly() const { return !held_.empty() && !hadFinalError_; }
  const std::vector<clang::StoredDiagnostic> &held() const { return held_; }

private:
  using Counts = std::tuple<unsigned, unsigned, unsigned, bool, bool, bool, bool>;

  static std::tuple<unsigned &, unsigned &, unsigned &, bool &, bool &, bool &, bool &>
  countsOf(clang::DiagnosticsEngine &engine) {
    return std::tie(engine.NumErrors, engine.TrapNumErrorsOccurred,
                    engine.TrapNumUnrecoverableErrorsOccurred, engine.ErrorOccurred,
                    engine.UncompilableErrorOccurred, engine.UnrecoverableErrorOccurred,
                    engine.FatalErrorOccurred);
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    const bool isError = level >= clang::DiagnosticsEngine::Error;
    hadFinalError_ |= isError && isFinal_(diagnostic, held_.empty());
    if (isError || !held_.empty())
      held_.emplace_back(level, diagnostic);
    else
      printer_.HandleDiagnostic(level, diagnostic);
  }

  clang::DiagnosticsEngine &engine_;
  clang::DiagnosticConsumer &printer_;
  Counts counts_;
  IsFinal isFinal_;
  std::vector<clang::StoredDiagnostic> held_;
  bool hadFinalError_ = false;
};

} // namespace opencuda::mend
