// Runs the jobs of a plan side by side, each in a fork of this process: starting Clang anew would
// cost more than compiling a small file does.
#pragma once

#include "driver/compile/JobSlots.h"
#include "driver/compile/MessageLog.h"
#include "driver/compile/TimeTrace.h"

#include <csignal>

namespace opencuda {

/// Holds back Ctrl-C and its kin while it lives. One that arrived takes effect on destruction, so
/// whatever is destroyed earlier, such as the scratch folder, is cleaned up first.
class DeferredSignals {
public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals &) = delete;
  ~DeferredSignals();

  /// Blocks until a child has ended, or only for a moment; false if an interrupt came instead.
  bool waitForChild(bool briefly) const;
  void restore() const;

private:
  sigset_t deferred_{};
  sigset_t original_{};
};

class Scheduler {
public:
  /// `width` is how many jobs run at once; 0 is one for each core.
  Scheduler(const DeferredSignals &signals, std::string scratch, unsigned width, bool verbose,
            TimeTrace *timeTrace = nullptr);

  /// Runs every job whose inputs could be made, prints their messages and publishes the outputs
  /// of those that succeeded.
  llvm::Error run(const Plan &plan);

  bool sawCrash() const { return sawCrash_; }

private:
  struct Running {
    JobId id;
    Capture errors;
  };

  enum class State { Waiting, Running, Done, Skipped, Failed, Abandoned };

  void startReadyJobs(const Plan &plan);
  void start(const Job &job, JobId id);
  [[noreturn]] void runInChild(const Job &job, const Capture &errors) const;
  void reap(const Plan &plan);
  void stopAll();
  llvm::Error conclude(const Plan &plan);

  const DeferredSignals &signals_;
  std::string scratch_;
  JobSlots slots_;
  bool verbose_;
  TimeTrace *timeTrace_;

  std::vector<State> states_;
  /// Each job's standard error, once it has ended.
  std::vector<std::string> printed_;
  std::map<pid_t, Running> running_;
  bool sawCrash_ = false;
  MessageLog log_;
};

llvm::Error publish(const Output &output);

} // namespace opencuda
