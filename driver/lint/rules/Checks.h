// The checks, each a function from a CodeTree to reports.
#pragma once

#include "driver/lint/model/CodeTree.h"
#include "driver/lint/rules/Rules.h"
#include "targets/Arch.h"

#include <llvm/ADT/Twine.h>

namespace opencuda::lint {

class Reporter {
public:
  virtual ~Reporter() = default;

  /// Only the first report of a rule at one place counts. A comment on the lines of `at` or of
  /// `related` can silence it.
  virtual void report(Rule rule, const Node &at, const llvm::Twine &message,
                      const llvm::Twine &hint, const Node *related = nullptr) = 0;

  /// "line 12", or "util.h:12" if it is not in the file of `from`.
  virtual std::string placeOf(const Node &node, const Node &from) const = 0;
};

struct Subject {
  const CodeTree &program;
  /// What this parse's device code is compiled for, in rising order.
  std::vector<targets::Arch> archs;
  /// Those, and the GPUs that get cubins from them.
  std::vector<targets::Arch> gpus;
  Reporter &reporter;
};

void checkLaunchErrors(const Subject &subject);
void checkLaunchDimensions(const Subject &subject);
void checkHostCalls(const Subject &subject);
void checkSharedSizes(const Subject &subject);
void checkCopyDirections(const Subject &subject);
void checkBarriers(const Subject &subject);
void checkKernelPointers(const Subject &subject);
void checkFeatures(const Subject &subject);
void checkStaticSharedMemory(const Subject &subject);
void checkDynamicSharedMemory(const Subject &subject);
void checkMappedPointers(const Subject &subject);
void checkTransfers(const Subject &subject);
void checkReductions(const Subject &subject);

/// For the calls that Clang itself refuses, which leave no trace in the CodeTree.
void reportHostCall(Reporter &reporter, const Node &call, llvm::StringRef callee);

/// Reports a name that Clang does not know, if that is because an architecture lacks it.
bool reportIfFeature(const Subject &subject, const Node &use, llvm::StringRef name);

} // namespace opencuda::lint
