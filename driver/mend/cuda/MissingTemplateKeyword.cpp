// Clang: `typename T::Inner<int>` must say `template` before `Inner`.
// Right: nvcc does not ask for it in device code. Clang goes on correctly after the error, so it is
//   not reported.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend missingTemplateKeyword = {};

using ReportAt = DiagnosticBuilder (Parser::*)(SourceLocation, unsigned);
REPLACE_IN_CLANG(reportSyntax, ReportAt(&Parser::Diag),
                 "_ZN5clang6Parser4DiagENS_14SourceLocationEj");

DiagnosticBuilder reportSyntax(Parser &parser, SourceLocation location, unsigned id) {
  if (id == diag::err_missing_dependent_template_keyword && parser.getLangOpts().CUDA)
    if (const FunctionDecl *function = parser.getActions().getCurFunctionDecl();
        function && writtenSpaceOf(*function) != CUDAFunctionTarget::Host &&
        missingTemplateKeyword.isOn())
      id = parser.Diags.getCustomDiagID(DiagnosticsEngine::Ignored, "");
  return reportSyntaxInClang(parser, location, id);
}

} // namespace opencuda::mend
