#pragma once

namespace clang {
class FunctionDecl;
}

namespace opencuda::mend {

/// Should this pass generate a call of `function`, which only the other side has, that call
/// reports itself and stops.
void requestStandIn(const clang::FunctionDecl &function);

} // namespace opencuda::mend
