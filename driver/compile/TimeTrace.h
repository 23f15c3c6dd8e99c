// -ftime-trace. Each job records its own time, and the records are joined on one clock.
#pragma once

#include "driver/options/Invocation.h"
#include "driver/plan/Plan.h"

namespace opencuda {

class TimeTrace {
public:
  TimeTrace(const Invocation &invocation, std::string scratch)
      : invocation_(invocation), scratch_(std::move(scratch)) {}

  /// Call it before the job's process is forked.
  void expect(const Job &job) { subjects_.push_back(job.subject); }

  /// Runs `work` in the process of the job that was expected last.
  llvm::Error record(const Job &job, llvm::function_ref<llvm::Error()> work) const;

  /// One file for a program, and otherwise one for each source.
  llvm::Error write(const Plan &plan) const;

private:
  std::string recordFile(size_t number) const;
  std::string destinationFor(const Plan &plan, llvm::StringRef subject) const;

  const Invocation &invocation_;
  std::string scratch_;
  std::vector<std::string> subjects_;
};

} // namespace opencuda
