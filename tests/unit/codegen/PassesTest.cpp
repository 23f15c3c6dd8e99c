#include "offload/codegen/Passes.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SourceMgr.h>

using namespace opencuda::codegen;

namespace {

struct PassesDeathTest : testing::Test {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(
      "define void @fine() { ret void }  define void @unlucky() { ret void }", problem, context);
  const Tracing tracing{.verifies = true};

  void run(void (*pass)(llvm::Module &)) {
    llvm::EnablePrettyStackTrace();
    PassRunner(*module, tracing).run("printf", pass);
  }
};

TEST_F(PassesDeathTest, ACrashNamesThePassAndTheFunction) {
  const auto crash = [](llvm::Module &module) {
    for (const llvm::Function &function : tracked(module))
      if (function.getName() == "unlucky")
        std::abort();
  };
  EXPECT_DEATH(run(crash), "pass 'printf' on function 'unlucky'");
}

TEST_F(PassesDeathTest, TheVerifierBlamesThePassThatBrokeTheCode) {
  const auto spoil = [](llvm::Module &module) {
    module.getFunction("unlucky")->front().back().eraseFromParent();
  };
  EXPECT_DEATH(run(spoil), "invalid IR in function 'unlucky'.*pass 'printf'");
}

} // namespace
