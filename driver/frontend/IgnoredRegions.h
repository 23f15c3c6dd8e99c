#pragma once

namespace clang {
class Preprocessor;
}

namespace opencuda {

/// For a .cu file without -fopenmp, where a target region would run on the host: makes each target
/// directive an error.
void refuseTargetDirectives(clang::Preprocessor &preprocessor);

} // namespace opencuda
