// Clang: takes each local variable that other threads might use from the runtime, as untyped bytes
//   that are aligned to 16 whatever the variable asks for.
// Right: it keeps its type and alignment. All stay on the stack until offload/codegen, which sees
//   the whole program, moves those that threads do share.
// Test: tests/programs/openmp/team_storage.cpp
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>

namespace opencuda::mend {
namespace {

/// The generator reads the option once, as it starts. Analysis must not see it, or it would take
/// every local variable for threadprivate.
class StackOnly : public clang::MultiplexConsumer {
public:
  StackOnly(clang::LangOptions &language, Consumer generator)
      : MultiplexConsumer(std::move(generator)), language_(language) {}

  void Initialize(clang::ASTContext &context) override {
    const bool wasOn = language_.OpenMPCUDAMode;
    language_.OpenMPCUDAMode = true;
    MultiplexConsumer::Initialize(context);
    language_.OpenMPCUDAMode = wasOn;
  }

private:
  clang::LangOptions &language_;
};

Consumer keepLocalsOnStack(const Pass &pass, Consumer generator) {
  clang::LangOptions &language = pass.compiler.getLangOpts();
  if (!language.OpenMPIsTargetDevice)
    return generator;
  return std::make_unique<StackOnly>(language, std::move(generator));
}

} // namespace

extern const Mend localAlignment = {.wrapGenerator = keepLocalsOnStack};

} // namespace opencuda::mend
