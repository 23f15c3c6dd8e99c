// Clang: words some refusals for its own tool chain, and so suggests what does not help here.
// Right: the message says what CUDA forbids, or what we leave out.
// Test: tests/cli/nvcc/language-limits.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

using namespace clang;

constexpr const char *launchFromDevice =
    "launching a kernel from device code (dynamic parallelism) is not supported";

constexpr std::pair<unsigned, const char *> wordings[] = {
    {diag::err_shared_var_init,
     "a __shared__ variable cannot have an initialiser, nor outside a function a constructor"},
    {diag::err_cuda_device_kernel_launch_require_rdc, launchFromDevice},
    {diag::err_cuda_device_kernel_launch_not_supported, launchFromDevice},
};

/// Stands between Clang and the printer of its diagnostics.
class Rewording : public ForwardingDiagnosticConsumer {
public:
  explicit Rewording(DiagnosticsEngine &engine)
      : ForwardingDiagnosticConsumer(*engine.getClient()), engine_(engine),
        printer_(*engine.getClient()) {}

  void EndSourceFile() override { printer_.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    for (const auto &[id, text] : wordings)
      if (id == diagnostic.getID()) {
        reportError(engine_, diagnostic.getLocation(), "%0") << text;
        return;
      }
    NumErrors += level >= DiagnosticsEngine::Error;
    printer_.HandleDiagnostic(level, diagnostic);
  }

private:
  DiagnosticsEngine &engine_;
  DiagnosticConsumer &printer_;
};

Consumer reword(CompilerInstance &compiler) {
  DiagnosticsEngine &engine = compiler.getDiagnostics();
  // The engine uses its client until the process ends.
  if (compiler.getLangOpts().CUDA)
    engine.setClient(new Rewording(engine), /*ShouldOwnClient=*/false);
  return nullptr;
}

} // namespace

extern const Mend refusalWording = {.watch = reword};

} // namespace opencuda::mend
