#include "driver/compile/Scheduler.h"

#include "driver/compile/Crash.h"
#include "driver/compile/Steps.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Heap.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace opencuda {

DeferredSignals::DeferredSignals() {
  sigemptyset(&deferred_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // Under nohup, an ignored signal must stay ignored.
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN)
      sigaddset(&deferred_, number);
  }
  // If it were inherited as ignored, children would vanish without a status.
  signal(SIGCHLD, SIG_DFL);
  sigaddset(&deferred_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &deferred_, &original_);
}

DeferredSignals::~DeferredSignals() { restore(); }

void DeferredSignals::restore() const { sigprocmask(SIG_SETMASK, &original_, nullptr); }

bool DeferredSignals::waitForChild(bool briefly) const {
  constexpr timespec moment = {.tv_nsec = 20'000'000};
  const int number = sigtimedwait(&deferred_, nullptr, briefly ? &moment : nullptr);
  if (number == SIGCHLD || number < 0)
    return true;
  raise(number);
  return false;
}

Scheduler::Scheduler(const DeferredSignals &signals, std::string scratch, unsigned width,
                     bool verbose, TimeTrace *timeTrace)
    : signals_(signals), scratch_(std::move(scratch)), slots_(width), verbose_(verbose),
      timeTrace_(timeTrace) {}

llvm::Error Scheduler::run(const Plan &plan) {
  states_.assign(plan.jobs.size(), State::Waiting);
  printed_.assign(plan.jobs.size(), "");
  for (startReadyJobs(plan); !running_.empty(); startReadyJobs(plan)) {
    if (!signals_.waitForChild(slots_.mayGrow(running_.size()))) {
      stopAll();
      return alreadyReported();
    }
    reap(plan);
  }
  return conclude(plan);
}

void Scheduler::startReadyJobs(const Plan &plan) {
  // A job comes after those that it needs, so one sweep settles all that can be settled.
  for (const auto &[id, job] : llvm::enumerate(plan.jobs)) {
    const auto needsOne = [&](std::initializer_list<State> wanted) {
      return llvm::any_of(job.after,
                          [&](JobId i) { return llvm::is_contained(wanted, states_[i]); });
    };
    if (states_[id] != State::Waiting || needsOne({State::Waiting, State::Running}))
      continue;
    if (needsOne({State::Failed, State::Abandoned}))
      states_[id] = State::Abandoned;
    else if (!job.onlyIf.empty() && !llvm::sys::fs::exists(job.onlyIf))
      states_[id] = State::Skipped;
    else if (slots_.admit(running_.size()))
      start(job, id);
  }
  slots_.keepOnly(running_.size());
}

void Scheduler::start(const Job &job, JobId id) {
  if (verbose_)
    llvm::errs() << "job " << id << ": " << job.describe();
  states_[id] = State::Failed;
  auto errors = Capture::create();
  if (!errors) {
    report(errors.takeError());
    return;
  }
  if (timeTrace_)
    timeTrace_->expect(job);
  const pid_t child = fork();
  if (child == 0)
    runInChild(job, *errors);
  if (child < 0) {
    report(failure("cannot start a job: " + llvm::errnoAsErrorCode().message()));
    return;
  }
  setpgid(child, child);
  states_[id] = State::Running;
  running_.emplace(child, Running{id, std::move(*errors)});
}

void Scheduler::runInChild(const Job &job, const Capture &errors) const {
  // A group of its own, so that one signal also stops the tools that it has started.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGTTOU, SIG_IGN);
  signals_.restore();
  setenv("TMPDIR", scratch_.c_str(), 1);
  errors.replace(STDERR_FILENO);
  preferHugePages();
  reportCrashes();
  const auto work = [&] { return runSteps(job.steps); };
  const int status = report(timeTrace_ ? timeTrace_->record(job, work) : work());
  llvm::outs().flush();
  _exit(status);
}

void Scheduler::reap(const Plan &plan) {
  std::erase_if(running_, [&](const auto &entry) {
    const auto &[child, job] = entry;
    int status = 0;
    if (waitpid(child, &status, WNOHANG) != child)
      return false;
    states_[job.id] = status == 0 ? State::Done : State::Failed;
    std::string &printed = printed_[job.id] = job.errors.text();
    if (WIFSIGNALED(status)) {
      printed = withCrashWorded(printed, WTERMSIG(status), plan.jobs[job.id].subject);
      sawCrash_ |= isCrash(WTERMSIG(status));
    }
    return true;
  });
}

void Scheduler::stopAll() {
  // As the reaper of orphans we can wait for the tools too, before their folder is removed.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (const auto &[child, job] : running_)
    kill(-child, SIGKILL);
  for (const auto &[child, job] : running_)
    while (waitpid(-child, nullptr, 0) > 0) {
    }
  running_.clear();
}

llvm::Error Scheduler::conclude(const Plan &plan) {
  llvm::Error result = llvm::Error::success();
  for (const auto &[id, job] : llvm::enumerate(plan.jobs)) {
    if (states_[id] == State::Done || states_[id] == State::Failed)
      log_.add(job, printed_[id]);
    if (states_[id] == State::Failed)
      result = joinErrors(std::move(result), alreadyReported());
    else if (states_[id] == State::Done)
      for (const Output &output : job.outputs)
        result = joinErrors(std::move(result), publish(output));
  }
  llvm::errs() << log_.take();
  return result;
}

llvm::Error publish(const Output &output) {
  const auto contents = llvm::MemoryBuffer::getFile(output.scratch, false, false);
  if (!contents)
    return failure("nothing was made for '" + output.destination + "'");
  return writeFile(output.destination, (*contents)->getBuffer(), output.executable);
}

} // namespace opencuda
