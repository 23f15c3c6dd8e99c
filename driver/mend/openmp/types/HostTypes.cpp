// Clang: in the device pass, pads an _Atomic structure less than the host does. It gives long
//   double the host's size, but describes it and the biggest alignment with the GPU's macros.
// Right: mapped data has one layout, so both passes see the host's.
// Test: tests/cli/openmp-device/passes-agree-on-layouts.sh
#include "driver/mend/Mend.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend hostTypes = {};

namespace {

struct ProtectedFields : TargetInfo {
  static constexpr auto atomicPadding = &ProtectedFields::MaxAtomicPromoteWidth;
};

} // namespace

REPLACE_IN_CLANG(defineMacros, &InitializePreprocessor,
                 "_ZN5clang22InitializePreprocessorERNS_12PreprocessorERKNS_19PreprocessorOptionsER"
                 "KNS_18PCHContainerReaderERKNS_15FrontendOptionsERKNS_14CodeGenOptionsE");

void defineMacros(Preprocessor &preprocessor, const PreprocessorOptions &options,
                  const PCHContainerReader &reader, const FrontendOptions &frontend,
                  const CodeGenOptions &generator) {
  const TargetInfo *host = preprocessor.getAuxTargetInfo();
  if (!host || !preprocessor.getLangOpts().OpenMPIsTargetDevice || !hostTypes.isOn())
    return defineMacrosInClang(preprocessor, options, reader, frontend, generator);

  // Clang applies -mlong-double-64 and its kin to the device alone.
  if (LangOptions language = preprocessor.getLangOpts(); language.LongDoubleSize)
    const_cast<TargetInfo *>(host)->adjust(preprocessor.getDiagnostics(), language, nullptr);
  auto &device = const_cast<TargetInfo &>(preprocessor.getTargetInfo());
  device.*ProtectedFields::atomicPadding = host->getMaxAtomicPromoteWidth();
  device.SuitableAlign = host->SuitableAlign;
  // Clang compares the two formats to learn that the GPU cannot compute in the host's.
  const llvm::SaveAndRestore width(device.LongDoubleWidth, host->LongDoubleWidth);
  const llvm::SaveAndRestore format(device.LongDoubleFormat, host->LongDoubleFormat);
  defineMacrosInClang(preprocessor, options, reader, frontend, generator);
}

} // namespace opencuda::mend
