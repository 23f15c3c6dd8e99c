#pragma once

#include <clang/Basic/Diagnostic.h>

namespace opencuda::mend {

/// Reports an error in our own words. What is streamed into the result fills %0, %1 and so on.
template <unsigned length>
clang::DiagnosticBuilder reportError(clang::DiagnosticsEngine &diagnostics,
                                     clang::SourceLocation location, const char (&format)[length]) {
  return diagnostics.Report(location,
                            diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, format));
}

} // namespace opencuda::mend
