// Clang: inside an OpenMP construct it loses sight of the host function around it, and its device
//   pass takes <<<...>>> there for a launch from the device.
// Right: the launch belongs to the function that holds the construct.
// Test: samples/mixed.cu
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/SemaConsumer.h>

namespace opencuda::mend {
namespace {

using namespace clang;

class LaunchWatcher : public SemaConsumer {
  void InitializeSema(Sema &sema) override {
    sema.getPreprocessor().setTokenWatcher([&sema, inLaunch = false](const Token &token) mutable {
      if (!token.is(inLaunch ? tok::semi : tok::lesslessless))
        return;
      inLaunch = !inLaunch;
      sema.CUDA().CurCUDATargetCtx.Target =
          inLaunch ? CUDAFunctionTarget::Host : CUDAFunctionTarget::HostDevice;
    });
  }
};

Consumer watchLaunches(CompilerInstance &compiler) {
  const LangOptions &language = compiler.getLangOpts();
  return language.CUDA && language.OpenMPIsTargetDevice ? std::make_unique<LaunchWatcher>()
                                                        : nullptr;
}

} // namespace

extern const Mend launchInConstruct = {.watch = watchLaunches};

} // namespace opencuda::mend
