#include "runtime/vgpu/check/Report.h"

#include "runtime/vgpu/check/Settings.h"

#include <llvm/Demangle/Demangle.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <unistd.h>

namespace opencuda::vgpu::check {
namespace {

[[clang::no_destroy]] std::mutex mutex;
[[clang::no_destroy]] std::set<std::string> reported;
void (*lastCheck)() = nullptr;
/// A forked child has no findings of its own.
pid_t checkedProcess = 0;

void conclude(int status, void *) {
  if (status == 0)
    lastCheck();
  const std::lock_guard lock(mutex);
  if (reported.empty())
    return;
  std::fputs(summaryText(reported.size()).c_str(), stderr);
  if (status != 0)
    return;
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

/// A handler that is registered this late runs after the destructors of every library.
[[gnu::destructor]] void concludeLast() {
  if (checkedProcess == getpid())
    on_exit(conclude, nullptr);
}

void print(const Finding &finding) {
  const std::lock_guard lock(mutex);
  if (reported.insert(finding.place + ": " + finding.what).second)
    std::fputs(finding.text().c_str(), stderr);
}

} // namespace

void report(const Finding &finding) {
  if (settings.kinds.has(finding.kind))
    print(finding);
}

void reportDeadlock(const Finding &finding) { print(finding); }

void concludeAtExit(void (*last)()) {
  lastCheck = last;
  checkedProcess = getpid();
}

std::string demangled(std::string_view name) { return llvm::demangle(name); }

std::string hexadecimal(std::uint64_t number) {
  char digits[2 * sizeof number];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr);
}

} // namespace opencuda::vgpu::check
