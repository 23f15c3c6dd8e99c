// The launches of a program, whether by <<<...>>> or by a function of the runtime.
#pragma once

#include "driver/lint/model/Values.h"

namespace opencuda::lint {

/// One launch, in one run of the function that holds it.
struct KernelLaunch {
  const Node *node;
  Frame frame;
  /// Null if it is not known.
  const Function *kernel;
  const Node *grid;
  const Node *block;
  const Node *sharedBytes;
};

std::vector<KernelLaunch> launchesIn(const CodeTree &program);

class Reporter;

/// Ends a message about `node` that holds for one call only: ", in the call at line 12".
std::string inCall(const Reporter &reporter, const Frame &frame, const Node &node);

} // namespace opencuda::lint
