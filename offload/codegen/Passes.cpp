#include "offload/codegen/Passes.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/TimeProfiler.h>

namespace opencuda::codegen {
namespace {

/// A copy, since the pass may delete the function.
std::string currentFunction;

class RunningPass : public llvm::PrettyStackTraceEntry {
public:
  explicit RunningPass(llvm::StringRef name) : name_(name) { currentFunction.clear(); }

  void print(llvm::raw_ostream &out) const override {
    out << "OpenCUDA's pass '" << name_ << "'";
    if (!currentFunction.empty())
      out << " on function '" << currentFunction << "'";
    out << "\n";
  }

private:
  llvm::StringRef name_;
};

llvm::Error save(const llvm::Module &module, const std::string &path) {
  std::error_code error;
  llvm::raw_fd_ostream file(path, error);
  if (error)
    return llvm::createFileError(path, error);
  file << module;
  return llvm::Error::success();
}

} // namespace

void workOn(const llvm::Function &function) { currentFunction = function.getName(); }

void verify(const llvm::Module &module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (!llvm::verifyModule(module, &stream))
    return;
  currentFunction.clear();
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && llvm::verifyFunction(function))
      llvm::reportFatalInternalError("invalid IR in function '" + function.getName() +
                                     "': " + problems);
  llvm::reportFatalInternalError("invalid IR: " + llvm::Twine(problems));
}

llvm::Error PassRunner::tryRun(PassName name, llvm::function_ref<llvm::Error()> pass) const {
  const RunningPass running(name.text);
  {
    const llvm::TimeTraceScope timing(name.text);
    if (llvm::Error error = pass())
      return error;
  }
  if (llvm::is_contained(tracing_.printAfter, name.text))
    llvm::errs() << "; *** IR after " << name.text << " ***\n" << module_;
  if (!tracing_.savePrefix.empty())
    if (llvm::Error error = save(module_, llvm::formatv("{0}.{1,0+2}-{2}.ll", tracing_.savePrefix,
                                                        name.index + 1, name.text)))
      return error;
  if (tracing_.verifies)
    verify(module_);
  return llvm::Error::success();
}

void PassRunner::run(PassName name, llvm::function_ref<void()> pass) const {
  llvm::Error error = tryRun(name, [&] {
    pass();
    return llvm::Error::success();
  });
  if (error)
    llvm::reportFatalUsageError(std::move(error));
}

void PassRunner::run(PassName name, void (*pass)(llvm::Module &)) const {
  run(name, [&] { pass(module_); });
}

} // namespace opencuda::codegen
