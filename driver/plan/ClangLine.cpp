#include "driver/plan/ClangLine.h"

#include "driver/support/Errors.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/Host.h>

namespace opencuda {
namespace {

constexpr int inputWords = 3;
constexpr llvm::StringRef actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc",
                                       "-emit-pch"};

} // namespace

bool ClangLine::has(llvm::StringRef flag) const { return llvm::is_contained(words, flag); }

std::vector<std::string> ClangLine::valuesOf(llvm::StringRef flag) const {
  std::vector<std::string> values;
  for (size_t i = 0; i + 1 < words.size(); ++i)
    if (words[i] == flag)
      values.push_back(words[++i]);
  return values;
}

llvm::StringRef ClangLine::lastSuffixOf(llvm::StringRef prefix) const {
  for (llvm::StringRef word : llvm::reverse(words))
    if (word.consume_front(prefix))
      return word;
  return "";
}

ClangLine &ClangLine::add(std::initializer_list<std::string> more) {
  words.insert(words.end() - inputWords, more);
  return *this;
}

ClangLine &ClangLine::remove(llvm::StringRef flag) {
  std::erase(words, flag);
  return *this;
}

ClangLine &ClangLine::removeWithValue(llvm::StringRef flag) {
  for (auto at = llvm::find(words, flag); words.end() - at >= 2; at = llvm::find(words, flag))
    words.erase(at, at + 2);
  return *this;
}

ClangLine &ClangLine::removePrefixed(llvm::StringRef prefix) {
  std::erase_if(words, [&](llvm::StringRef word) { return word.starts_with(prefix); });
  return *this;
}

ClangLine &ClangLine::set(llvm::StringRef flag, llvm::StringRef value) {
  return removeWithValue(flag).add({flag.str(), value.str()});
}

ClangLine &ClangLine::setAction(llvm::StringRef action) {
  for (const llvm::StringRef old : actions)
    remove(old);
  return add({action.str()});
}

ClangLine &ClangLine::setInput(llvm::StringRef type, llvm::StringRef path) {
  words.end()[-2] = type;
  words.back() = path;
  return *this;
}

llvm::Expected<ClangLine> ClangDriver::lastJob(const std::vector<std::string> &arguments) {
  std::vector<const char *> argv{program_.c_str()};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());

  const std::unique_ptr<clang::DiagnosticOptions> options = clang::CreateAndPopulateDiagOpts(argv);
  clang::TextDiagnosticBuffer messages;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), *options, &messages,
                                       /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(diagnostics, *options, *llvm::vfs::getRealFileSystem(),
                               /*ReportDiags=*/false);
  clang::driver::Driver driver(program_, llvm::sys::getDefaultTargetTriple(), diagnostics);
  driver.setCheckInputsExist(false);
  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(argv));

  for (const auto &[location, text] : llvm::make_range(messages.warn_begin(), messages.warn_end()))
    if (printed_.insert(text).second)
      warn(text);
  if (messages.err_begin() != messages.err_end())
    return usageError(messages.err_begin()->second);
  if (!compilation || compilation->getJobs().empty())
    return usageError("these flags leave nothing to do");

  const clang::driver::Command &job = *compilation->getJobs().getJobs().back();
  ClangLine line{{job.getExecutable()}};
  line.words.insert(line.words.end(), job.getArguments().begin(), job.getArguments().end());
  return line;
}

} // namespace opencuda
