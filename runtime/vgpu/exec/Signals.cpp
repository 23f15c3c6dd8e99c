#include "runtime/vgpu/exec/Signals.h"

#include "runtime/vgpu/exec/Block.h"

#include <csignal>
#include <mutex>

namespace opencuda::vgpu {
namespace {

thread_local Block *guardedBlock = nullptr;
struct sigaction previousActions[NSIG];

void handle(int signal, siginfo_t *info, void *context) {
  const bool raisedByAccess = info->si_code > 0;
  if (guardedBlock && raisedByAccess)
    guardedBlock->abandonAtAccess(reinterpret_cast<std::uint64_t>(info->si_addr));

  const struct sigaction &previous = previousActions[signal];
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN ||
      (previous.sa_flags & SA_RESETHAND)) {
    // An access runs again on return, and meets the earlier action then.
    sigaction(signal, &previous, nullptr);
    if (!raisedByAccess)
      raise(signal);
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

} // namespace

AccessGuard::AccessGuard(Block &block) { guardedBlock = &block; }
AccessGuard::~AccessGuard() { guardedBlock = nullptr; }

void catchBadAccesses() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action = {};
    action.sa_sigaction = handle;
    // The handler leaves by switching stacks, which would not unblock the signal.
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS})
      sigaction(signal, &action, &previousActions[signal]);
  });
}

} // namespace opencuda::vgpu
