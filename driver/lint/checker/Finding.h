// What a pass of the front end finds.
#pragma once

#include "driver/lint/checker/Request.h"
#include "driver/lint/rules/LaunchErrors.h"

namespace opencuda::lint {

struct Finding {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  Rule rule = Rule::BadInput;
  bool isError = false;
  std::string message;
  std::string hint;
  Handover handover;

  /// Its place and rule, which several passes or sources may each report.
  std::string key() const;
  const char *severity() const { return isError ? "error" : "warning"; }
  /// Two lines, as users see them.
  std::string text() const;
};

struct Outcome {
  std::vector<Finding> findings;
  CheckDistances checkDistances;
  /// The user's code tests __CUDA_ARCH__.
  bool dependsOnArch = false;
};

void sortByPlace(std::vector<Finding> &findings);

std::string toJson(llvm::ArrayRef<Finding> findings);

/// Writes the files that the request names.
llvm::Error store(const Outcome &outcome, const Request &request);

llvm::Expected<Outcome> loadOutcome(const std::string &findingsFile);

} // namespace opencuda::lint
