#include "tools/run/Child.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/STLExtras.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace opencuda::run {
namespace {

constexpr int interrupts[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

llvm::Expected<pid_t> spawn(const Command &command, Output output, const sigset_t &mask) {
  std::vector<char *> words;
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output == Output::ToStandardError)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, words.front(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return failure("cannot run '" + command.front() + "': " + std::strerror(error));
  return child;
}

Ending waitFor(pid_t child, const sigset_t &awaited) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent;
    // What the terminal sends reaches the child by itself.
    if (sigwaitinfo(&awaited, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code != SI_KERNEL)
      kill(child, sent.si_signo);
  }
  return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)}
                             : Ending{WEXITSTATUS(status)};
}

} // namespace

bool Ending::wasInterrupted() const { return llvm::is_contained(interrupts, signal); }

std::string Ending::text() const {
  return signal ? strsignal(signal) : "exit status " + std::to_string(status);
}

llvm::Expected<Ending> runChild(const Command &command, Output output) {
  llvm::outs().flush();
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (const int number : interrupts)
    sigaddset(&awaited, number);
  sigaddset(&awaited, SIGCHLD);
  // If it were inherited as ignored, the child would leave no status.
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &original);

  auto child = spawn(command, output, original);
  llvm::Expected<Ending> ending =
      child ? llvm::Expected<Ending>(waitFor(*child, awaited)) : child.takeError();
  // One that ended the child may be pending here too, and must not cut the clean-up short.
  for (constexpr timespec now = {}; sigtimedwait(&awaited, nullptr, &now) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &original, nullptr);
  return ending;
}

} // namespace opencuda::run
