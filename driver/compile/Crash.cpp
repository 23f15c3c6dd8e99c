#include "driver/compile/Crash.h"

#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/PrettyStackTrace.h>

#include <csignal>
#include <unistd.h>

namespace opencuda {
namespace {

/// LLVM prints this, a title, and then a numbered line for each activity, outermost first.
constexpr const char *crashMark = "\4";

[[noreturn]] void stopOnFatalError(void *, const char *reason, bool isInternal) {
  if (!isInternal)
    _exit(report(failure(reason)));
  const llvm::PrettyStackTraceString cause(reason);
  std::abort();
}

} // namespace

void reportCrashes() {
  llvm::setBugReportMsg(crashMark);
  llvm::EnablePrettyStackTrace();
  llvm::install_fatal_error_handler(stopOnFatalError);
}

bool isCrash(int signal) {
  return llvm::is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE, SIGTRAP}, signal);
}

std::string withCrashWorded(llvm::StringRef printed, int signal, llvm::StringRef subject) {
  const auto [before, activities] = printed.split(crashMark);
  std::string text = ("opencuda: error: the compiler " +
                      llvm::Twine(isCrash(signal) ? "crashed" : "was stopped by a signal") + " (" +
                      strsignal(signal) + ") while working on '" + subject + "'\n")
                         .str();
  for (const llvm::StringRef line : llvm::split(activities.split('\n').second, '\n')) {
    const auto [number, activity] = line.split(".\t");
    if (!line.empty())
      text += ("  " + (llvm::all_of(number, llvm::isDigit) ? activity : line) + "\n").str();
  }
  return before.str() + framing::start + text + framing::keyEnd + text + framing::end;
}

} // namespace opencuda
