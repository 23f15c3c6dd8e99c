// Clang: has no OpenMP device pass over a .cu file. CUDA's device side drops the host functions
//   that target regions sit in.
// Right: the file is analysed as CUDA device code, so a __host__ __device__ function takes its
//   device branch and may use any intrinsic. Code is then generated as if CUDA were off.
// Test: samples/mixed.cu
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>

#include <deque>

namespace opencuda::mend {
namespace {

using namespace clang;

class RegionGenerator : public MultiplexConsumer {
public:
  RegionGenerator(CompilerInstance &compiler, std::unique_ptr<ASTConsumer> generator)
      : MultiplexConsumer(std::move(generator)), compiler_(compiler) {}

  void Initialize(ASTContext &context) override {
    withoutCuda([&] { MultiplexConsumer::Initialize(context); });
  }

  // Analysis needs CUDA on until the end of the file, so every request waits until then.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleTopLevelDecl(group); });
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef group) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleInterestingDecl(group); });
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    waiting_.emplace_back(
        [=, this] { MultiplexConsumer::HandleInlineFunctionDefinition(function); });
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    waiting_.emplace_back(
        [=, this] { MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(variable); });
  }
  void HandleTagDeclDefinition(TagDecl *tag) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleTagDeclDefinition(tag); });
  }
  void HandleVTable(CXXRecordDecl *record) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleVTable(record); });
  }

  void HandleTranslationUnit(ASTContext &context) override {
    withoutCuda([&] {
      for (; !waiting_.empty(); waiting_.pop_front())
        waiting_.front()();
      MultiplexConsumer::HandleTranslationUnit(context);
    });
  }

private:
  void withoutCuda(llvm::function_ref<void()> action) {
    compiler_.getLangOpts().CUDA = false;
    action();
    compiler_.getLangOpts().CUDA = true;
  }

  CompilerInstance &compiler_;
  std::deque<std::function<void()>> waiting_;
};

Consumer generateWithoutCuda(const Pass &pass, Consumer generator) {
  const LangOptions &language = pass.compiler.getLangOpts();
  if (!language.CUDA || !language.OpenMPIsTargetDevice)
    return generator;
  return std::make_unique<RegionGenerator>(pass.compiler, std::move(generator));
}

} // namespace

extern const Mend regionsOfCudaFile = {.wrapGenerator = generateWithoutCuda};

} // namespace opencuda::mend
