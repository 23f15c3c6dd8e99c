// Clang: refuses to declare or to reduce an array of variable length in a target region.
// Right: both are allowed. offload/codegen finds the array a place.
// Test: tests/programs/openmp/variable_reductions.c
#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

struct TargetFields : clang::TargetInfo {
  static constexpr bool clang::TargetInfo::*hasVariableLengths = &TargetFields::VLASupported;
};

Consumer allowVariableLengths(clang::CompilerInstance &compiler) {
  if (compiler.getLangOpts().OpenMPIsTargetDevice)
    compiler.getTarget().*TargetFields::hasVariableLengths = true;
  return nullptr;
}

} // namespace

extern const Mend variableLengths = {.watch = allowVariableLengths};

} // namespace opencuda::mend
